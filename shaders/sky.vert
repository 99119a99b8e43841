#version 450
// A cube around the eye, pushed out to the far plane, so that it shades only the pixels that nothing else covers.

layout(push_constant) uniform Draw {
    mat4 wvp;
} draw;

layout(location = 0) out vec3 direction;

void main() {
    int face = int(gl_VertexIndex) / 6;
    int corner = int(gl_VertexIndex) % 6;
    // The two triangles of a face are the corners 0, 1, 2 and 1, 2, 3.
    corner -= 2 * (corner / 3);
    vec3 point = vec3(ivec3(corner & 1, corner >> 1, face & 1)) * 2.0 - 1.0;
    direction = face < 2 ? point : (face < 4 ? point.yzx : point.zxy);
    gl_Position = draw.wvp * vec4(direction, 1.0);
    gl_Position.z = 0.0;
}
