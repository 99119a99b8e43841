#version 450
#include "view.glsl"

layout(location = 0) in vec3 direction;
layout(location = 0) out vec4 colour;

void main() {
    vec3 ray = direction * inversesqrt(dot(direction, direction));
    float towards_sun = dot(ray, view.to_sun);
    // The air thins quickly above the horizon.
    float clear = abs(ray.y) / (abs(ray.y) + 0.2) * 1.2;
    vec3 sky = mix(haze_colour(towards_sun), ray.y > 0.0 ? view.zenith : view.below, clear);
    // This is about half the square of the angle to the sun.
    float apart = max(1.0 - towards_sun, 0.0);
    float halo = 0.0012 / (apart + 0.006) + clamp((0.00011 - apart) * 60000.0, 0.0, 1.0);
    colour = vec4(sky + view.sunlight * (halo * view.disc), 1.0);
}
