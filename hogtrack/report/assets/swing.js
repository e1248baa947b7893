// Ties a swing's page together: the controls, the keyboard and the plots all follow one frame.
"use strict";

const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];

const swing = JSON.parse(byId("swing-data").textContent);
const times = swing.frames.map((frame) => frame.time - swing.frames[0].time);
const video = document.querySelector("video");
const figure = new Figure(byId("figure"), swing);
const playback = new Playback(times, video, showFrame);
const eventButtons = all("[data-event]");
const readouts = all("[data-readings]").map((element) => [element, element.dataset.readings.split(",")]);

// The page opens at impact, where the paths say most, but the first play starts from the beginning.
let untouched = true;

function showFrame() {
  const { index, playing } = playback;
  const frame = swing.frames[index];
  figure.draw(frame);
  byId("scrubber").value = index;
  byId("scrubber").setAttribute("aria-valuetext", `frame ${frame.number}`);
  byId("counter").textContent = `frame ${frame.number} · ${frame.time.toFixed(2)} s`;
  byId("phase").textContent = (!playing && swing.titles[index]) || frame.phase;
  byId("phase").style.setProperty("--colour", swing.colours[frame.phase] ?? "");
  byId("play").setAttribute("aria-pressed", playing);
  for (const button of eventButtons) {
    button.ariaCurrent = !playing && swing.events[button.dataset.event] === index ? "true" : null;
  }
  for (const [element, readings] of readouts) element.textContent = readings[index].replace("-", "−") || "–";
  const across = `${(100 * times[index]) / (times.at(-1) || 1)}%`;
  for (const cursor of all(".cursor")) for (const end of ["x1", "x2"]) cursor.setAttribute(end, across);
}

function goTo(index) {
  untouched = false;
  playback.seek(index);
}

function togglePlay() {
  if (playback.playing) return goTo(playback.index);
  if (untouched) goTo(0);
  playback.play();
}

function showLayers() {
  figure.showLayers(byId("show-paths").checked, byId("show-skeleton").checked);
}

function loseVideo() {
  video.hidden = true;
  byId("no-footage").hidden = false;
  playback.dropVideo();
}

const step = (frames) => goTo(playback.index + frames);
const KEYS = {
  " ": togglePlay,
  k: togglePlay,
  arrowleft: ({ shiftKey }) => step(shiftKey ? -10 : -1),
  arrowright: ({ shiftKey }) => step(shiftKey ? 10 : 1),
  p: () => byId("show-paths").click(),
  s: () => byId("show-skeleton").click(),
  ...Object.fromEntries(all(".jumps button").map((button, index) => [index + 1, () => button.click()])),
};

document.addEventListener("keydown", (event) => {
  const action = KEYS[event.key.toLowerCase()];
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  // Space still presses the control that has the keyboard's focus.
  if (event.key === " " && event.target.matches("button, select, [type=checkbox]")) return;
  event.preventDefault();
  action(event);
});

// A control that was used by mouse or finger gives up the focus, so that space goes on meaning play.
document.addEventListener("click", ({ detail, target }) => {
  if (detail && target.closest("button, label")) setTimeout(() => document.activeElement.blur());
});

byId("play").addEventListener("click", togglePlay);
byId("figure").addEventListener("click", togglePlay);
byId("back").addEventListener("click", () => step(-1));
byId("forward").addEventListener("click", () => step(1));
byId("scrubber").addEventListener("input", ({ target }) => goTo(target.valueAsNumber));
byId("rate").addEventListener("change", ({ target }) => playback.setRate(Number(target.value)));
byId("show-paths").addEventListener("change", showLayers);
byId("show-skeleton").addEventListener("change", showLayers);

for (const button of eventButtons) {
  button.addEventListener("click", () => {
    goTo(swing.events[button.dataset.event]);
    byId("figure").scrollIntoView({ behavior: "smooth", block: "nearest" });
  });
}

for (const plot of all(".plot > svg")) {
  const scrub = ({ buttons, clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    if (buttons) goTo(playback.indexAt(((clientX - left) / width) * times.at(-1)));
  };
  plot.addEventListener("pointerdown", scrub);
  plot.addEventListener("pointermove", scrub);
}

// A browser restores the controls of a page that is reloaded.
showLayers();
playback.setRate(Number(byId("rate").value));
playback.seek(swing.events.impact ?? 0);
if (video?.error) loseVideo();
video?.addEventListener("error", loseVideo);
