// Plays and steps through frames at their own times: by the video if there is one, or else by the clock.
"use strict";

class Playback {
  // `times` are in seconds, from 0. `onChange` is called whenever the frame or the state changes.
  constructor(times, video, onChange) {
    this.times = times;
    this.video = video;
    this.onChange = onChange;
    this.index = 0;
    this.playing = false;
    this.rate = 1;
    if (!video) return;
    video.loop = true;
    video.addEventListener("loadedmetadata", () => this.playing || this.seek(this.index));
    // The system pauses a video too, such as when a phone is locked.
    video.addEventListener("pause", () => video.paused && this.playing && this.seek(this.index));
    if (video.requestVideoFrameCallback) this.followVideoFrames();
  }

  // Pauses on a frame.
  seek(index) {
    this.playing = false;
    this.index = Math.max(0, Math.min(index, this.times.length - 1));
    cancelAnimationFrame(this.animation);
    if (this.video) {
      this.video.pause();
      // Browsers round times, so only the middle of a frame is sure to show it. The clip repeats its last.
      const start = this.times[this.index];
      this.video.currentTime = (start + (this.times[this.index + 1] ?? start + 0.02)) / 2;
    }
    this.onChange();
  }

  play() {
    this.playing = true;
    if (this.video) {
      this.video.play().catch(() => {}); // refused only if a step came first, or the clip cannot be played
      if (!this.video.requestVideoFrameCallback) this.animate(() => this.video.currentTime);
    } else {
      let time = this.times[this.index];
      this.animate((elapsed) => (time = (time + elapsed * this.rate) % (this.times.at(-1) + 1 / 30)));
    }
    this.onChange();
  }

  setRate(rate) {
    this.rate = rate;
    if (this.video) this.video.playbackRate = rate;
  }

  dropVideo() {
    this.video = null;
    this.seek(this.index);
  }

  // The frame that is on show at a time.
  indexAt(time) {
    return Math.max(0, this.times.findLastIndex((start) => start <= time + 0.0005));
  }

  follow(time) {
    if (!this.playing || this.indexAt(time) === this.index) return;
    this.index = this.indexAt(time);
    this.onChange();
  }

  followVideoFrames() {
    this.video?.requestVideoFrameCallback((_, { mediaTime }) => {
      this.follow(mediaTime);
      this.followVideoFrames();
    });
  }

  animate(timeAfter, last = performance.now()) {
    this.animation = requestAnimationFrame(() => {
      const now = performance.now();
      this.follow(timeAfter((now - last) / 1000));
      this.animate(timeAfter, now);
    });
  }
}
