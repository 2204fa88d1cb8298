// Vectors, the orbit camera, and normals for meshes.

const add = (a, b, factor = 1) => a.map((c, i) => c + factor * b[i]);
const subtract = (a, b) => add(a, b, -1);
const scaled = (a, factor) => a.map((c) => c * factor);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const normalized = (a) => scaled(a, 1 / (Math.hypot(...a) || 1));
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
// A column-major matrix whose rows each take a direction, measured from `origin`, and add a constant.
const matrix = (origin, rows) => [0, 1, 2, 3].flatMap((c) => rows.map(([v, w]) => (c < 3 ? v[c] : w - dot(v, origin))));

class Camera {
  static ZOOM = 2.6;

  constructor(gravity) {
    this.up = Math.hypot(...gravity) > 0 ? normalized(scaled(gravity, -1)) : [0, 1, 0];
    this.north = normalized(cross(Math.abs(this.up[0]) < 0.9 ? [1, 0, 0] : [0, 1, 0], this.up));
    this.east = cross(this.up, this.north);
    Object.assign(this, { target: [0, 0, 0], distance: 10, yaw: 0.55, pitch: 0.42 });
    this.sun = this.direction(-0.45, 0.9);
  }

  direction(yaw, pitch) {
    const level = add(scaled(this.north, Math.cos(yaw)), this.east, Math.sin(yaw));
    return add(scaled(level, Math.cos(pitch)), this.up, Math.sin(pitch));
  }

  axes(back = this.direction(this.yaw, this.pitch)) {
    const right = normalized(cross(this.up, back));
    return [right, cross(back, right), back];
  }

  get eye() { return add(this.target, this.axes()[2], this.distance); }

  place(eye, target) {
    const back = normalized(subtract(eye, target));
    Object.assign(this, { target, distance: Math.hypot(...subtract(eye, target)) });
    this.yaw = Math.atan2(dot(back, this.east), dot(back, this.north));
    this.pitch = Math.asin(clamp(dot(back, this.up), -0.999, 0.999));
  }

  orbit(dx, dy) {
    this.yaw -= 5 * dx;
    this.pitch = clamp(this.pitch + 5 * dy, -1.55, 1.55);
  }

  pan(dx, dy) {
    const [right, above] = this.axes(), span = 2 * this.distance / Camera.ZOOM;
    this.target = add(add(this.target, right, -dx * span), above, dy * span);
  }

  // The far plane is at infinity.
  projection(aspect) {
    const [right, above, back] = this.axes(), ahead = scaled(back, -1), near = this.distance / 20;
    return matrix(this.eye, [[scaled(right, Camera.ZOOM / aspect), 0], [scaled(above, Camera.ZOOM), 0], [ahead, -2 * near], [ahead, 0]]);
  }

  sunProjection() {
    const [right, above, back] = this.axes(this.sun), scale = 1 / this.distance;
    return matrix(this.target, [[scaled(right, scale), 0], [scaled(above, scale), 0], [scaled(back, -scale / 4), 0], [[0, 0, 0], 1]]);
  }
}

// Where a camera sees most of the points: a few that fly off must not shrink the rest to nothing.
function framing(points) {
  const sorted = [0, 1, 2].map((axis) => Float32Array.from(points, (point) => point[axis]).sort());
  const [low, high] = [0.03, 0.97].map((share) => sorted.map((values) => values[Math.floor(share * values.length)] ?? 0));
  return { target: scaled(add(low, high), 0.5), distance: 0.4 * Camera.ZOOM * Math.hypot(...subtract(high, low)) + 5 };
}

// Interleaved positions and normals, smooth except across creases.
function shaded({ positions, indices }) {
  const COS_CREASE = 0.87;
  const point = (vertex) => [positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2]];
  // At each vertex, the faces that lie at about one angle share a sheet, which becomes a vertex of the result.
  const sheetsAt = [], sheets = [], corners = new Uint32Array(indices.length);
  for (let first = 0; first < indices.length; first += 3) {
    const [a, b, c] = [point(indices[first]), point(indices[first + 1]), point(indices[first + 2])];
    const normal = normalized(cross(subtract(b, a), subtract(c, a)));
    for (let corner = first; corner < first + 3; corner++) {
      const vertex = indices[corner], known = (sheetsAt[vertex] ??= []);
      let sheet = known.find((other) => dot(other.first, normal) > COS_CREASE);
      if (!sheet) known.push(sheet = sheets[sheets.length] = { number: sheets.length, vertex, first: normal, sum: [0, 0, 0] });
      sheet.sum = add(sheet.sum, normal);
      corners[corner] = sheet.number;
    }
  }
  const vertices = new Float32Array(6 * sheets.length);
  for (const { number, vertex, sum } of sheets) vertices.set([...point(vertex), ...normalized(sum)], 6 * number);
  return { vertices, indices: corners };
}

// The summed normals of the triangles at each vertex of an overlay. A vertex of lines alone gets zero.
function overlayNormals({ vertices, indices, lineIndices, size }) {
  const normals = new Float32Array(3 * vertices.length / 4);
  const point = (corner) => size.map((side, axis) => side * vertices[4 * indices[corner] + axis]);
  for (let first = lineIndices; first < indices.length; first += 3) {
    const a = point(first), normal = normalized(cross(subtract(point(first + 1), a), subtract(point(first + 2), a)));
    for (let i = 0; i < 9; i++) normals[3 * indices[first + Math.floor(i / 3)] + i % 3] += normal[i % 3];
  }
  return normals;
}
