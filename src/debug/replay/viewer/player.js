// The controls. Text from the recording reaches the page only through `textContent`.

const element = (id) => document.getElementById(id);
const setText = (id, text) => { element(id).textContent = text; };
const created = (tag, properties) => Object.assign(document.createElement(tag), properties);

// The bit of each layer in `DrawLayers`, its label, and whether it starts on. Water is last since it is clear.
const LAYERS = [
  [1, "Bounds", false], [2, "Tree nodes", false], [3, "Broad-phase pairs", false], [4, "Contacts", false],
  [5, "Joints", true], [6, "Centres of mass", false], [9, "Characters", true], [10, "Casts", true],
  [8, "Buoyancy", true], [WATER_LAYER, "Water", true],
];
const PLOTTED = [["stepMs", "step-time"], ["kinetic", "kinetic"], ["total", "total"]];

function joules(value) {
  if (Math.abs(value) < 1e-6) return "0 J";
  const power = clamp(Math.floor(Math.log10(Math.abs(value)) / 3), 0, 3);
  return `${(value / 1000 ** power).toPrecision(3)} ${["", "k", "M", "G"][power]}J`;
}

class Player {
  // `options` come from the address: #frame=120 opens paused there, and #bare hides the controls.
  constructor(recording, options) {
    Object.assign(this, { recording, frames: recording.frames, picked: undefined, isDirty: true });
    this.renderer = new Renderer(element("view"), recording);
    this.camera = new Camera(recording.gravity);
    this.aim();
    this.addSwitches(options.get("layers")?.split(",").map(Number));
    this.listenToTransport();
    this.listenToPointer();
    document.body.classList.toggle("bare", options.has("bare"));
    this.stepTo(Number(options.get("frame")) || 0);
    this.setPlaying(!options.has("frame"));
    requestAnimationFrame((now) => this.tick(now, now));
  }

  movingPoints() {
    const { recording } = this, points = [];
    recording.forEachPart((_mesh, _slot, _part, at) => recording.words[at] & 7 && points.push(recording.vector(at + 1)));
    return points;
  }

  // Frames all the places that the bodies visit, unless they travel so far as a group that it must go with them.
  aim() {
    const { recording, camera, frames } = this;
    if (Math.hypot(...subtract(recording.eye, recording.target)) > 0) return camera.place(recording.eye, recording.target);
    const samples = [0, 0.2, 0.4, 0.6, 0.8, 1].map((share) => {
      recording.seek(Math.floor(share * (frames.length - 1)));
      return this.movingPoints();
    });
    const whole = framing(samples.flat()), closeUp = 2 * Math.max(...samples.map((points) => framing(points).distance));
    const travels = whole.distance > 2 * closeUp;
    Object.assign(camera, whole, travels && { distance: closeUp });
    this.tracked = travels ? whole.target : undefined;
  }

  track() {
    const points = this.tracked ? this.movingPoints() : [];
    if (points.length === 0) return;
    const { target } = framing(points);
    this.camera.target = add(this.camera.target, subtract(target, this.tracked));
    this.tracked = target;
  }

  addSwitches(chosen) {
    const addSwitch = (text, checked) => {
      const input = created("input", { type: "checkbox", checked, onchange: () => { this.isDirty = true; } });
      element("layers").appendChild(created("label")).append(input, text);
      return input;
    };
    this.shapes = addSwitch("Shapes", true);
    this.clearStatics = addSwitch("See through statics", false);
    if (this.recording.statesSeen & 1 << STATES.indexOf("swept")) this.swept = addSwitch("Mark swept bodies", false);
    const recorded = LAYERS.filter(([bit]) => this.recording.layers.has(bit));
    this.layers = recorded.map(([bit, text, isOn]) => [bit, addSwitch(text, chosen?.includes(bit) ?? isOn)]);
  }

  listenToTransport() {
    const step = (by) => this.stepTo(this.recording.frame + by);
    const actions = { ArrowLeft: () => step(-1), ArrowRight: () => step(1), " ": () => this.setPlaying(!this.isPlaying) };
    [element("back").onclick, element("forward").onclick, element("play").onclick] = Object.values(actions);
    Object.assign(element("scrub"), { max: this.frames.length - 1, oninput: ({ target }) => this.stepTo(target.valueAsNumber) });
    addEventListener("resize", () => { this.isDirty = true; });
    addEventListener("keydown", (event) => {
      if (!actions[event.key] || event.target.matches("button, select, [type=checkbox]")) return;
      event.preventDefault();
      actions[event.key]();
    });
  }

  listenToPointer() {
    const CLICK_PIXELS = 4, view = element("view");
    let last, travel = 0;
    view.oncontextmenu = (event) => event.preventDefault();
    view.onpointerdown = (event) => {
      [last, travel] = [event, 0];
      view.setPointerCapture(event.pointerId);
    };
    view.onpointermove = (event) => {
      if (last?.pointerId !== event.pointerId) return;
      const [dx, dy] = [event.x - last.x, event.y - last.y];
      this.camera[event.buttons === 1 && !event.shiftKey ? "orbit" : "pan"](dx / view.clientHeight, dy / view.clientHeight);
      [last, travel, this.isDirty] = [event, travel + Math.hypot(dx, dy), true];
    };
    view.onpointerup = (event) => {
      if (last && travel < CLICK_PIXELS && event.button === 0) this.pick(event.x / view.clientWidth, 1 - event.y / view.clientHeight);
      last = undefined;
    };
    view.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.camera.distance = clamp(this.camera.distance * Math.exp(clamp(event.deltaY, -200, 200) / 800), 1e-3, 1e7);
      this.isDirty = true;
    }, { passive: false });
  }

  pick(x, y) {
    const { width, height } = element("view");
    const slot = this.renderer.pick(this.camera, this.visibility().solid, Math.floor(x * width), Math.floor(y * height));
    this.picked = slot < 0 ? undefined : { slot, handle: this.recording.body(slot).handle };
    this.isDirty = true;
  }

  setPlaying(isPlaying) {
    if (isPlaying && this.recording.frame === this.frames.length - 1) this.seek(0);
    [this.isPlaying, this.owed] = [isPlaying, 0];
    setText("play", isPlaying ? "Pause" : "Play");
  }

  stepTo(frame) {
    this.setPlaying(false);
    this.seek(clamp(Math.round(frame), 0, this.frames.length - 1));
  }

  seek(frame) {
    this.recording.seek(frame);
    this.renderer.load();
    this.track();
    element("scrub").value = frame;
    this.isDirty = true;
  }

  // Plays at the pace of the world's clock. Where that stood still or was set back, a frame lasts 1/60 s.
  advance(seconds) {
    const { frames } = this;
    const length = (frame) => [frames[frame + 1]?.time - frames[frame].time, 1 / 60].find((time) => time > 0);
    let frame = this.recording.frame;
    this.owed += Math.min(seconds, 0.25) * element("speed").value;
    for (; frame < frames.length - 1 && this.owed >= length(frame); frame++) this.owed -= length(frame);
    if (frame !== this.recording.frame) this.seek(frame);
    if (frame === frames.length - 1) this.setPlaying(false);
  }

  tick(now, before) {
    if (this.isPlaying) this.advance((now - before) / 1000);
    if (this.isDirty) this.show();
    this.isDirty = false;
    requestAnimationFrame((next) => this.tick(next, now));
  }

  visibility() {
    const clearStatics = this.clearStatics.checked ? STATIC_BIT : 0, shown = this.shapes.checked ? ~0 : 0;
    return {
      solid: shown & (MOVING_BITS | STATIC_BIT) & ~clearStatics,
      clear: shown & (1 << TRIGGER_STATE | clearStatics),
      marksSwept: this.swept?.checked ?? false,
      layers: this.layers.filter(([, input]) => input.checked).map(([bit]) => bit),
    };
  }

  show() {
    for (const canvas of [element("view"), element("plot")]) {
      const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio) || 1);
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    }
    const body = this.picked && this.recording.body(this.picked.slot), exists = body && body.handle === this.picked.handle;
    element("body").hidden = !exists;
    if (exists) this.showBody(body);
    this.renderer.draw(this.camera, { ...this.visibility(), picked: exists ? this.picked.slot : -1 });
    this.showFigures();
    this.showPlot();
  }

  showBody({ handle, state, mass, position, rotation, velocity, spin }) {
    const list = (values, digits) => values.map((value) => value.toFixed(digits)).join(", ");
    const rows = {
      Handle: `0x${handle.toString(16)}`, State: STATES[state], ...(mass > 0 && { Mass: `${Number(mass.toPrecision(4))} kg` }),
      Position: `${list(add(position, this.recording.origin), 3)} m`, Rotation: list(rotation, 3),
      Velocity: `${list(velocity, 2)} m/s`, Spin: `${list(spin, 2)} rad/s`,
    };
    setText("body-name", this.recording.names.get(handle) ?? `Body ${this.picked.slot}`);
    const cells = Object.entries(rows).flatMap((row) => row.map((textContent, i) => created(i ? "dd" : "dt", { textContent })));
    element("body-state").replaceChildren(...cells);
    if (element("follow").checked) this.camera.target = position;
  }

  showFigures() {
    const { frame } = this.recording, { time, stepMs, kinetic, total, awake, contacts } = this.frames[frame];
    setText("clock", `${time.toFixed(3)} s, frame ${frame} of ${this.frames.length - 1}`);
    setText("step-time", `${stepMs.toFixed(2)} ms`);
    setText("counts", `${awake} awake, ${contacts} contacts`);
    setText("kinetic", `kinetic ${joules(kinetic)}`);
    setText("total", `total ${joules(total)}`);
  }

  // Step time has a scale of its own; the two energies share one.
  showPlot() {
    const { frames } = this, pen = element("plot").getContext("2d"), { width, height } = pen.canvas;
    const x = (frame) => width * frame / Math.max(frames.length - 1, 1);
    pen.clearRect(0, 0, width, height);
    pen.lineWidth = devicePixelRatio;
    for (const [key, legend] of PLOTTED) {
      const values = frames.flatMap((frame) => (key === "stepMs" ? frame.stepMs : [frame.kinetic, frame.total]));
      const [low, high] = [Math.min, Math.max].map((choose) => values.reduce((a, b) => choose(a, b), 0));
      pen.strokeStyle = getComputedStyle(element(legend)).color;
      pen.beginPath();
      frames.forEach((frame, i) => pen.lineTo(x(i), height - 1 - (height - 2) * (frame[key] - low) / (high - low || 1)));
      pen.stroke();
    }
    pen.fillStyle = "#fff";
    pen.fillRect(Math.min(x(this.recording.frame), width - pen.lineWidth), 0, pen.lineWidth, height);
  }
}

function notify(text) {
  Object.assign(element("notice"), { hidden: false, textContent: text });
}

try {
  const recording = new Recording(element("recording").textContent);
  setText("title", document.title = recording.title || "Keel replay");
  if (recording.limitReached) notify(`Recording stopped early, at its size limit of ${recording.limitReached.toLocaleString("en")} bytes.`);
  if (recording.frames.length > 0) new Player(recording, new URLSearchParams(location.hash.slice(1)));
  else if (!recording.limitReached) notify("No frame was recorded.");
} catch (error) {
  notify(error.message);
  throw error;
}
