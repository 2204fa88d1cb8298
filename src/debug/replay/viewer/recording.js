// Reads the records that stream.rs writes, and knows which of them hold at a given frame.

const Tag = { INFO: 1, NAME: 2, MESH: 3, BODIES: 4, PARTS: 5, MOTIONS: 6, VERTICES: 7, INDICES: 8, FRAME: 9 };
const [BODY_WORDS, PART_WORDS, MOTION_WORDS] = [4, 14, 9];
const NO_MESH = 0xffffffff;

function decodeBase64(text) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const binary = atob(text), bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

class Recording {
  constructor(base64) {
    const { buffer } = decodeBase64(base64);
    this.words = new Uint32Array(buffer);
    this.floats = new Float32Array(buffer);
    this.shorts = new Int16Array(buffer);
    this.view = new DataView(buffer);
    Object.assign(this, { names: new Map(), meshes: [], frames: [], layers: new Set(), statesSeen: 0 });
    this.forEachRecord(0, this.words.length, (tag, at, end) => this.index(tag, at, end));
    this.rewind();
  }

  forEachRecord(start, stop, visit) {
    for (let at = start; at < stop; at += 2 + this.words[at + 1]) visit(this.words[at], at + 2, at + 2 + this.words[at + 1]);
  }

  vector(at) { return Array.from(this.floats.subarray(at, at + 3)); }
  double(at) { return this.view.getFloat64(4 * at, true); }
  handle(at) { return this.view.getBigUint64(4 * at, true); }
  text(at) { return new TextDecoder().decode(new Uint8Array(this.view.buffer, 4 * at + 4, this.words[at])); }

  index(tag, at, end) {
    const { words, floats } = this;
    if (tag === Tag.INFO) {
      this.origin = [0, 2, 4].map((i) => this.double(at + i));
      [this.eye, this.target, this.gravity] = [6, 9, 12].map((i) => this.vector(at + i));
      this.limitReached = words[at + 15];
      this.title = this.text(at + 16);
    } else if (tag === Tag.NAME) {
      this.names.set(this.handle(at), this.text(at + 2));
    } else if (tag === Tag.MESH) {
      const split = at + 2 + 3 * words[at + 1];
      this.meshes.push({ isRound: words[at], positions: floats.subarray(at + 2, split), indices: words.subarray(split, end) });
    } else if (tag === Tag.MOTIONS) {
      for (; at < end; at += MOTION_WORDS) this.statesSeen |= 1 << (words[at] & 7);
    } else if (tag === Tag.VERTICES) {
      this.layers.add(words[at]);
    } else if (tag === Tag.FRAME) {
      const [stepMs, kinetic, potential] = this.vector(at + 2);
      const [awake, contacts] = words.subarray(at + 5, end);
      this.frames.push({ end, time: this.double(at), stepMs, kinetic, total: kinetic + potential, awake, contacts });
    }
  }

  // Each of these maps a slot or a layer to the place of its latest record.
  rewind() {
    Object.assign(this, { frame: -1, bodies: [], parts: [], motions: [], vertices: new Map(), indices: new Map() });
  }

  seek(frame) {
    if (frame < this.frame) this.rewind();
    const { words } = this;
    const note = (places, at, end, size, shift) => { for (; at < end; at += size) places[words[at] >>> shift] = at; };
    this.forEachRecord(this.frames[this.frame]?.end ?? 0, this.frames[frame].end, (tag, at, end) => {
      if (tag === Tag.BODIES) note(this.bodies, at, end, BODY_WORDS, 0);
      if (tag === Tag.PARTS) note(this.parts, at, end, PART_WORDS, 0);
      if (tag === Tag.MOTIONS) note(this.motions, at, end, MOTION_WORDS, 3);
      if (tag === Tag.VERTICES) this.vertices.set(words[at], [at + 1, end]);
      if (tag === Tag.INDICES) this.indices.set(words[at], [at + 1, end]);
    });
    this.frame = frame;
  }

  // Calls `visit` with the mesh, the body's slot, and the places of the part's and the motion's records.
  forEachPart(visit) {
    const { words, parts, motions } = this;
    for (const at of parts) {
      if (at !== undefined && words[at + 2] !== NO_MESH) visit(words[at + 2], words[at + 1], at, motions[words[at + 1]]);
    }
  }

  body(slot) {
    const at = this.bodies[slot], motion = this.motions[slot];
    if (at === undefined) return undefined;
    const shorts = Array.from(this.shorts.subarray(2 * motion + 8, 2 * motion + 18));
    // A velocity is stored as the upper half of a float.
    const speeds = Array.from(new Float32Array(Int32Array.from(shorts.slice(4), (half) => half << 16).buffer));
    return {
      handle: this.handle(at + 1), mass: this.floats[at + 3], state: this.words[motion] & 7,
      position: this.vector(motion + 1), rotation: shorts.slice(0, 4).map((c) => c / 32767),
      velocity: speeds.slice(0, 3), spin: speeds.slice(3),
    };
  }

  // The lines and triangles of a layer. A vertex is three 16-bit steps across a box, and 4-bit RGBA.
  overlay(layer) {
    if (!this.vertices.has(layer)) return undefined;
    const [[at, end], [first, last]] = [this.vertices.get(layer), this.indices.get(layer)];
    return {
      corner: this.vector(at), size: this.vector(at + 3), lineIndices: this.words[first],
      vertices: new Uint16Array(this.view.buffer, 4 * (at + 6), 2 * (end - at - 6)),
      indices: this.words.subarray(first + 1, last),
    };
  }
}
