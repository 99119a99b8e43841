mod bounds;
pub mod camera;
mod demos;
mod formats;
mod noise;
mod progress;
mod scene;
mod terrain;
#[cfg(test)]
mod testing;
pub mod transform;
pub use glam;
