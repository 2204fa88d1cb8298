// Draws a frame with WebGL 2: one instanced call for each mesh, in a shadow pass and a lit pass.

const STATES = ["static", "kinematic", "awake", "asleep", "swept", "trigger"];
const [STATIC_BIT, MOVING_BITS, TRIGGER_STATE] = [0b1, 0b11110, 5];
const WATER_LAYER = 7;
const INSTANCE_FLOATS = 20;
const SHADOW_SIZE = 2048;

class Renderer {
  constructor(canvas, recording) {
    const gl = this.gl = canvas.getContext("webgl2", { alpha: false, stencil: true });
    if (!gl) throw new Error("This browser has no WebGL 2, which the replay needs.");
    this.recording = recording;
    this.programs = {
      lit: this.link(PART_VERTEX, PART_FRAGMENT),
      shadow: this.link(PART_VERTEX, "void main() {}"),
      pick: this.link(PART_VERTEX, PICK_FRAGMENT),
      overlay: this.link(OVERLAY_VERTEX, OVERLAY_FRAGMENT),
    };
    this.batches = recording.meshes.map((mesh) => this.makeBatch(mesh));
    this.overlays = new Map();
    this.shadowTarget = this.makeShadowTarget();
    this.pickTarget = this.makePickTarget();
    gl.enable(gl.DEPTH_TEST);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
  }

  link(vertex, fragment) {
    const { gl } = this, program = gl.createProgram();
    for (const [type, source] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
      const shader = gl.createShader(type);
      gl.shaderSource(shader, COMMON + source);
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
    const uniforms = Array.from({ length: gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) }, (_, i) => gl.getActiveUniform(program, i));
    return { program, uniforms: new Map(uniforms.map(({ name, type }) => [name, [gl.getUniformLocation(program, name), type]])) };
  }

  use(program, values) {
    const { gl } = this;
    gl.useProgram(program.program);
    for (const [name, value] of Object.entries(values)) {
      const [place, type] = program.uniforms.get(name) ?? [];
      if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(place, false, value);
      else if (type === gl.FLOAT_VEC3) gl.uniform3fv(place, value);
      else if (type === gl.FLOAT) gl.uniform1f(place, value);
      else if (type) gl.uniform1i(place, value);
    }
  }

  upload(target, data, buffer = this.gl.createBuffer()) {
    this.gl.bindBuffer(target, buffer);
    this.gl.bufferData(target, data, this.gl.DYNAMIC_DRAW);
    return buffer;
  }

  // Lays `count` attributes of `size` floats side by side in the bound buffer.
  attributes(first, count, size, divisor = 0) {
    const { gl } = this;
    for (let i = 0; i < count; i++) {
      gl.enableVertexAttribArray(first + i);
      gl.vertexAttribPointer(first + i, size, gl.FLOAT, false, 4 * size * count, 4 * size * i);
      gl.vertexAttribDivisor(first + i, divisor);
    }
  }

  makeBatch(mesh) {
    const { gl } = this, { vertices, indices } = shaded(mesh), array = gl.createVertexArray();
    gl.bindVertexArray(array);
    this.upload(gl.ELEMENT_ARRAY_BUFFER, indices);
    this.upload(gl.ARRAY_BUFFER, vertices);
    this.attributes(0, 2, 3);
    const instances = new Float32Array(INSTANCE_FLOATS), buffer = this.upload(gl.ARRAY_BUFFER, instances);
    this.attributes(2, 5, 4, 1);
    return { array, buffer, instances, count: 0, states: 0, corners: indices.length, isRound: mesh.isRound };
  }

  makeShadowTarget() {
    const { gl } = this, texture = gl.createTexture(), target = gl.createFramebuffer();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, SHADOW_SIZE, SHADOW_SIZE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    gl.bindFramebuffer(gl.FRAMEBUFFER, target);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, texture, 0);
    gl.drawBuffers([gl.NONE]);
    return target;
  }

  // One pixel, over which the viewport is slid.
  makePickTarget() {
    const { gl } = this, target = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, target);
    for (const [format, attachment] of [[gl.RGBA8, gl.COLOR_ATTACHMENT0], [gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT]]) {
      const storage = gl.createRenderbuffer();
      gl.bindRenderbuffer(gl.RENDERBUFFER, storage);
      gl.renderbufferStorage(gl.RENDERBUFFER, format, 1, 1);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, storage);
    }
    return target;
  }

  // Takes in the recording's current frame.
  load() {
    const { gl, batches, recording: { words, floats, shorts } } = this;
    for (const batch of batches) batch.count = batch.states = 0;
    this.recording.forEachPart((mesh, slot, part, motion) => {
      const batch = batches[mesh], at = INSTANCE_FLOATS * batch.count++;
      if (at === batch.instances.length) {
        const old = batch.instances;
        (batch.instances = new Float32Array(2 * at)).set(old);
      }
      const { instances } = batch, state = words[part + 3] ? TRIGGER_STATE : words[motion] & 7;
      for (let i = 0; i < 3; i++) instances[at + i] = floats[motion + 1 + i];
      for (let i = 0; i < 4; i++) instances[at + 4 + i] = shorts[2 * motion + 8 + i];
      for (let i = 0; i < 3; i++) instances[at + 8 + i] = floats[part + 4 + i];
      for (let i = 0; i < 7; i++) instances[at + 12 + i] = floats[part + 7 + i];
      instances[at + 3] = slot;
      instances[at + 11] = state;
      batch.states |= 1 << state;
    });
    for (const { buffer, instances, count } of batches) {
      if (count > 0) this.upload(gl.ARRAY_BUFFER, instances.subarray(0, INSTANCE_FLOATS * count), buffer);
    }
  }

  // Leaves the layer's vertex array bound.
  loadOverlay(layer) {
    const { gl } = this, overlay = this.recording.overlay(layer);
    if (!overlay) return undefined;
    if (!this.overlays.has(layer)) this.overlays.set(layer, { array: gl.createVertexArray() });
    const held = this.overlays.get(layer);
    gl.bindVertexArray(held.array);
    if (held.frame === this.recording.frame) return overlay;
    held.frame = this.recording.frame;
    held.indices = this.upload(gl.ELEMENT_ARRAY_BUFFER, overlay.indices, held.indices);
    held.vertices = this.upload(gl.ARRAY_BUFFER, overlay.vertices, held.vertices);
    gl.enableVertexAttribArray(0);
    gl.vertexAttribIPointer(0, 4, gl.UNSIGNED_SHORT, 0, 0);
    held.normals = this.upload(gl.ARRAY_BUFFER, overlayNormals(overlay), held.normals);
    this.attributes(1, 1, 3);
    return overlay;
  }

  begin(target, viewport, color = [0, 0, 0, 0]) {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, target);
    gl.viewport(...viewport);
    gl.depthMask(true);
    gl.disable(gl.BLEND);
    gl.clearColor(...color);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
  }

  drawParts(program, values) {
    const { gl } = this;
    this.use(program, values);
    for (const { array, corners, count, states, isRound } of this.batches) {
      if (!(states & values.states)) continue;
      this.use(program, { isRound });
      gl.bindVertexArray(array);
      gl.drawElementsInstanced(gl.TRIANGLES, corners, gl.UNSIGNED_INT, 0, count);
    }
  }

  drawOverlay(layer, scene) {
    const { gl, programs } = this, overlay = this.loadOverlay(layer);
    if (!overlay) return;
    const { corner, size, lineIndices, indices } = overlay;
    this.use(programs.overlay, { ...scene, corner, size, isLit: true, opacity: 1 });
    gl.depthMask(true);
    // Water comes last, and keeps out of the pixels that show the inside of an open hull.
    gl.enable(gl.STENCIL_TEST);
    gl.stencilFunc(layer === WATER_LAYER ? gl.NOTEQUAL : gl.ALWAYS, 1, 1);
    gl.stencilOpSeparate(gl.FRONT, gl.KEEP, gl.KEEP, gl.ZERO);
    gl.stencilOpSeparate(gl.BACK, gl.KEEP, gl.KEEP, layer === WATER_LAYER ? gl.KEEP : gl.REPLACE);
    gl.drawElements(gl.TRIANGLES, indices.length - lineIndices, gl.UNSIGNED_INT, 4 * lineIndices);
    gl.disable(gl.STENCIL_TEST);
    gl.depthMask(false);
    // Lines show faintly through whatever hides them.
    for (const [test, opacity] of [[gl.GREATER, 0.4], [gl.LEQUAL, 1]]) {
      gl.depthFunc(test);
      this.use(programs.overlay, { isLit: false, opacity });
      gl.drawElements(gl.LINES, lineIndices, gl.UNSIGNED_INT, 0);
    }
  }

  // `solid` and `clear` are sets of states; `layers` lists overlays in the order of drawing.
  draw(camera, { solid, clear, layers, picked, marksSwept }) {
    const { gl, programs } = this, { width, height } = gl.canvas, sunProjection = camera.sunProjection();
    this.begin(this.shadowTarget, [0, 0, SHADOW_SIZE, SHADOW_SIZE]);
    this.drawParts(programs.shadow, { projection: sunProjection, states: solid });
    this.begin(null, [0, 0, width, height], [...HORIZON, 1]);
    const { eye, up, sun, distance } = camera;
    const scene = { projection: camera.projection(width / height), sunProjection, eye, up, sun, range: distance, picked, marksSwept };
    this.drawParts(programs.lit, { ...scene, states: solid, opacity: 1 });
    gl.enable(gl.BLEND);
    gl.depthMask(false);
    this.drawParts(programs.lit, { ...scene, states: clear, opacity: 0.2 });
    for (const layer of layers) this.drawOverlay(layer, scene);
  }

  // The slot of the body at a pixel, counted from the lower left, or -1.
  pick(camera, states, x, y) {
    const { gl } = this, { width, height } = gl.canvas, pixel = new Uint8Array(4);
    this.begin(this.pickTarget, [-x, -y, width, height]);
    this.drawParts(this.programs.pick, { projection: camera.projection(width / height), states });
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    return new Int32Array(pixel.buffer)[0] - 1;
  }
}
