// Draws a swing's paths, club and skeleton, as they are on one frame.
"use strict";

class Figure {
  constructor(svg, swing) {
    const add = (parent, tag, attributes) => {
      const element = parent.appendChild(document.createElementNS(svg.namespaceURI, tag));
      for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
      return element;
    };
    this.swing = swing;
    this.skeleton = add(svg, "g", { id: "skeleton" });
    this.paths = add(svg, "g", { id: "paths" });
    this.club = add(svg, "g", { id: "club" });
    this.bones = add(this.skeleton, "path", { class: "bones" });
    this.joints = add(this.skeleton, "path", { class: "joints" });
    this.head = add(this.skeleton, "circle", { class: "head", r: swing.headRadius });
    this.shaft = add(this.club, "polyline", { class: "shaft" });
    this.ends = [0, 1].map(() => add(this.club, "circle", { r: 7 }));
    this.lines = swing.strokes.map(({ phase, part, inferred }) =>
      add(this.paths, "polyline", {
        class: inferred ? `${part} inferred` : part,
        stroke: swing.colours[phase],
        "data-phase": phase,
      }),
    );
  }

  showLayers(paths, skeleton) {
    this.paths.toggleAttribute("hidden", !paths);
    this.skeleton.toggleAttribute("hidden", !skeleton);
    this.club.toggleAttribute("hidden", !paths && !skeleton);
  }

  draw({ time, ends, joints }) {
    this.swing.strokes.forEach(({ points, times }, index) => {
      this.lines[index].setAttribute("points", points.filter((_, at) => times[at] <= time).join(" "));
    });

    const bones = this.swing.bones.map((bone) => bone.map((joint) => joints[joint]));
    const seenBones = bones.filter((bone) => bone.every(Boolean));
    this.bones.setAttribute("d", seenBones.map(([from, to]) => `M${from}L${to}`).join(""));
    const [head, ...limbs] = joints;
    this.place(this.head, head);
    this.joints.setAttribute("d", limbs.filter(Boolean).map((joint) => `M${joint}h0`).join(""));

    this.shaft.setAttribute("points", ends.filter(Boolean).map((end) => end.at).join(" "));
    this.ends.forEach((circle, index) => {
      this.place(circle, ends[index]?.at);
      circle.classList.toggle("seen", Boolean(ends[index]?.seen));
    });
  }

  place(circle, point) {
    circle.toggleAttribute("hidden", !point);
    if (point) ["cx", "cy"].forEach((name, axis) => circle.setAttribute(name, point[axis]));
  }
}
