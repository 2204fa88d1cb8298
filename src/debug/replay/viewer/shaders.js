// The GLSL programs. Colors are mixed in linear light.

const HORIZON = [0.84, 0.88, 0.92];

const COMMON = `#version 300 es
precision highp float;
precision highp int;
uniform mat4 projection, sunProjection;
uniform vec3 eye, up, sun;
uniform float range;
`;

const LIGHTING = `
uniform highp sampler2DShadow shadows;
out vec4 pixel;

float sunlight(vec3 point, vec3 normal) {
  vec3 place = (sunProjection * vec4(point + normal * range * 0.002, 1)).xyz * 0.5 + 0.5;
  if (any(greaterThan(abs(place - 0.5), vec3(0.499)))) return 1.0;
  float lit = 0.0;
  for (int i = 0; i < 4; i++) lit += texture(shadows, place + vec3((vec2(i & 1, i >> 1) - 0.5) / 1800.0, -0.0002));
  return lit / 4.0;
}

vec3 shade(vec3 color, vec3 point, vec3 normal, float gloss) {
  vec3 toEye = normalize(eye - point);
  float direct = max(dot(normal, sun), 0.0) * sunlight(point, normal);
  vec3 sky = mix(vec3(0.2, 0.18, 0.17), vec3(0.4, 0.45, 0.53), dot(normal, up) * 0.5 + 0.5) + 0.1 * dot(normal, toEye);
  float glint = gloss * pow(max(dot(normal, normalize(sun + toEye)), 0.0), 50.0);
  vec3 light = pow(color, vec3(2.2)) * (sky + vec3(0.78, 0.72, 0.62) * direct) + glint * direct;
  float haze = 1.0 - exp(-pow(distance(eye, point) / (6.0 * range), 2.0));
  return mix(pow(light, vec3(1.0 / 2.2)), vec3(${HORIZON}), haze);
}
`;

const PART_VERTEX = `
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 bodyPlace; // w: the slot
layout(location = 3) in vec4 bodyRotation;
layout(location = 4) in vec4 partPlace; // w: the state
layout(location = 5) in vec4 partRotation;
layout(location = 6) in vec3 partScale;
uniform int states; // A bit for each state that this pass draws.
out vec3 point, facing, local;
flat out int slot, state;

vec3 rotate(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

void main() {
  vec4 turn = normalize(bodyRotation);
  local = position;
  point = bodyPlace.xyz + rotate(turn, partPlace.xyz + rotate(partRotation, position * partScale));
  facing = rotate(turn, rotate(partRotation, normalize(normal / partScale)));
  slot = int(bodyPlace.w);
  state = int(partPlace.w);
  gl_Position = (states >> state & 1) == 1 ? projection * vec4(point, 1) : vec4(2, 2, 2, 1);
}`;

const PART_FRAGMENT = `${LIGHTING}
in vec3 point, facing, local;
flat in int slot, state;
uniform int picked;
uniform bool isRound, marksSwept;
uniform float opacity;

// By state: static, kinematic, awake, asleep, swept, trigger. Each body takes its own mix of the two.
const vec3 FROM[6] = vec3[](vec3(.7, .72, .74), vec3(.3, .68, .62), vec3(.88, .36, .24), vec3(.33, .45, .68), vec3(.9, .2, .6), vec3(.3, .85, .4));
const vec3 TO[6] = vec3[](vec3(.76, .77, .78), vec3(.36, .74, .6), vec3(.98, .78, .36), vec3(.56, .7, .84), vec3(.9, .2, .6), vec3(.3, .85, .4));

// Lines a metre apart, which fade where they would crowd.
float grid(vec3 normal) {
  vec3 width = fwidth(point) + 1e-6, line = 1.0 - min(abs(fract(point + 0.5) - 0.5) / width, 1.0);
  line *= step(abs(normal), vec3(0.7)) * (1.0 - smoothstep(0.03, 0.25, width));
  return max(line.x, max(line.y, line.z));
}

void main() {
  vec3 normal = normalize(gl_FrontFacing ? facing : -facing);
  int look = state == 4 && !marksSwept ? 2 : state;
  vec3 color = mix(FROM[look], TO[look], float(uint(slot) * 2654435769u >> 16) / 65536.0);
  float lines = grid(normal);
  if (state == 0) color *= 1.0 - 0.1 * lines;
  else if (isRound && local.x * local.z > 0.0) color *= 0.86; // Shows how it turns.
  if (slot == picked) color = mix(color, vec3(0.35, 1, 0.45), state == 0 ? 0.25 : 0.8);
  pixel = vec4(shade(color, point, normal, state == 0 ? 0.0 : 0.15), opacity);
}`;

const PICK_FRAGMENT = `
flat in int slot;
out vec4 pixel;
void main() { pixel = vec4((ivec4(slot + 1) >> ivec4(0, 8, 16, 24)) & 255) / 255.0; }`;

const OVERLAY_VERTEX = `
layout(location = 0) in uvec4 vertex;
layout(location = 1) in vec3 normal;
uniform vec3 corner, size;
out vec3 point, facing;
out vec4 color;

void main() {
  point = corner + size * vec3(vertex.xyz) / 65535.0;
  facing = normal;
  color = vec4((vertex.wwww >> uvec4(0, 4, 8, 12)) & 15u) / 15.0;
  gl_Position = projection * vec4(point, 1);
}`;

const OVERLAY_FRAGMENT = `${LIGHTING}
in vec3 point, facing;
in vec4 color;
uniform bool isLit;
uniform float opacity;

void main() {
  pixel = vec4(color.rgb, color.a * opacity);
  if (!isLit) return;
  vec3 normal = normalize(gl_FrontFacing ? facing : -facing);
  // What is clear is water. Its slopes are lit as if steeper, and it mirrors the sky at a glancing angle.
  bool isWater = color.a < 0.99;
  if (isWater) normal = normalize(normal + 2.0 * (normal - up * dot(normal, up)));
  float mirror = isWater ? pow(1.0 - abs(dot(normal, normalize(eye - point))), 4.0) * 0.8 : 0.0;
  pixel = mix(vec4(shade(color.rgb, point, normal, 0.4), color.a), vec4(${HORIZON}, 1), mirror);
}`;
