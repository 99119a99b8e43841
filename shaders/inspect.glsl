// The view modes, and the marking of what a camera culls and clips.
const int MODE_SHADED = 0;
const int MODE_WIREFRAME = 1;
const int MODE_DETAIL = 2;
const int MODE_DEPTH = 3;

const vec3 CULLED = vec3(0.55, 0.06, 0.05);

float brightness(vec3 colour) {
    return dot(colour, vec3(0.21, 0.72, 0.07));
}

// Level 0 is red, and coarser levels go round the colour wheel.
vec3 level_colour(float level) {
    vec3 wave = 0.5 + 0.5 * cos(level * 0.8 - vec3(0.0, 2.09, 4.19));
    return 0.04 + wave * wave;
}

// `level` is negative for what has no level of detail.
vec3 inspect(vec3 colour, vec3 from_eye, float level, float culled) {
    if (view.mode == MODE_WIREFRAME) {
        colour = level < 0.0 ? vec3(0.85, 0.55, 0.16) : vec3(0.16, 0.36, 0.46);
    } else if (view.mode == MODE_DETAIL) {
        colour = (level < 0.0 ? vec3(1.0) : level_colour(level)) * (0.15 + 0.9 * sqrt(brightness(colour)));
    } else if (view.mode == MODE_DEPTH) {
        float depth = clamp(dot(view.subject_depth, vec4(from_eye, 1.0)), 0.0, 1.0);
        colour = vec3(pow(1.0 - sqrt(depth), 2.2));
    }
    vec4 clip = view.to_subject_clip * vec4(from_eye, 1.0);
    bool outside = max(abs(clip.x), abs(clip.y)) > clip.w || clip.z < 0.0 || clip.z > clip.w;
    if (outside && view.dim_outside >= 1.0) {
        discard;
    }
    colour = mix(colour, CULLED * (0.15 + brightness(colour)), culled * 0.85);
    return outside ? colour * (1.0 - view.dim_outside) : colour;
}
