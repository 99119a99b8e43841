//! The terrain: one instanced draw of a small grid for each page that is in view.

use std::mem::offset_of;
use std::sync::Arc;

use anyhow::Result;
use ash::vk::{BufferUsageFlags as Usage, Format, VertexInputRate};
use glam::{DVec3, Mat4, UVec2, Vec2};

use super::pipelines::{Key, Pipelines, Program};
use super::uniforms::GroundUniforms;
use super::{Pass, detail, mesh_pass, textures};
use crate::gpu::{BindGroup, Buffer, Commands, ImageInfo, Resource, VertexInput};
use crate::scene::{Sampling, Wrap};
use crate::terrain::{CHUNK_CELLS, Chunk, Cover, Land, PAGE_CELLS, Samples, Terrain};
use crate::workspace::frame::{Label, Role, View};
use crate::workspace::{Mode, Workspace};

pub const INPUTS: [VertexInput; 2] = [
    VertexInput { stride: 4, rate: VertexInputRate::VERTEX, attributes: &[(Format::R8G8B8A8_UINT, 0)] },
    VertexInput {
        stride: size_of::<Chunk>(),
        rate: VertexInputRate::INSTANCE,
        attributes: &[
            (Format::R32G32B32A32_UINT, offset_of!(Chunk, first_sample)),
            (Format::R32G32B32_SFLOAT, offset_of!(Chunk, blend)),
        ],
    },
];

/// Mirrors `Draw` in `shaders/terrain.glsl`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Push {
    wvp: Mat4,
    page_first: UVec2,
    page_size: UVec2,
}

struct Page {
    first: UVec2,
    last: UVec2,
    /// Its heights and normals, once they are uploaded.
    group: Option<Arc<BindGroup>>,
}

pub struct TerrainPass {
    corners: Arc<Buffer>,
    triangles: (Arc<Buffer>, u32),
    edges: (Arc<Buffer>, u32),
    pages: Vec<Page>,
    /// The terrain as its normals were made. The shader steepens them if it is rescaled later.
    original: Terrain,
    /// All of the land set but the cover.
    shared: [Resource; 4],
    exact: Resource,
    land: Option<(Arc<Cover>, Arc<BindGroup>)>,
}

/// A chunk's corners and triangles. The surface comes first, and then the skirts that hang from its four sides.
fn chunk_mesh() -> (Vec<[u8; 4]>, Vec<u32>) {
    const LAST: u32 = CHUNK_CELLS;
    let at = |column: u32, row: u32| row * (LAST + 1) + column;
    let mut corners: Vec<[u8; 4]> =
        (0..=LAST as u8).flat_map(|row| (0..=LAST as u8).map(move |column| [column, row, 0, 0])).collect();
    let cells = (0..LAST).flat_map(|row| (0..LAST).map(move |column| (column, row)));
    let mut indices: Vec<u32> = cells
        .flat_map(|(x, y)| [at(x, y), at(x, y + 1), at(x + 1, y + 1), at(x, y), at(x + 1, y + 1), at(x + 1, y)])
        .collect();
    // Anticlockwise from above, so that every skirt faces outwards.
    let sides: [fn(u32) -> (u32, u32); 4] = [|i| (i, LAST), |i| (LAST, LAST - i), |i| (LAST - i, 0), |i| (0, i)];
    let rim: Vec<u32> = sides.into_iter().flat_map(|side| (0..LAST).map(side)).map(|(x, y)| at(x, y)).collect();
    let first_foot = corners.len();
    for (here, next) in (0..rim.len()).map(|index| (index, (index + 1) % rim.len())) {
        let [column, row, ..] = corners[rim[here] as usize];
        corners.push([column, row, 1, 0]);
        let [foot, next_foot] = [here, next].map(|index| (first_foot + index) as u32);
        indices.extend([rim[here], foot, next_foot, rim[here], next_foot, rim[next]]);
    }
    (corners, indices)
}

impl TerrainPass {
    pub fn new(commands: &mut Commands, terrain: &Terrain) -> Result<Self> {
        let (corners, indices) = chunk_mesh();
        let edges = mesh_pass::edges_of(&indices[..(CHUNK_CELLS * CHUNK_CELLS * 6) as usize]);
        let (device, clamp) = (commands.device().clone(), Sampling { wrap: [Wrap::Clamp; 2], ..Sampling::default() });
        let sampler =
            |name: &str, sampling: Sampling| textures::sampler(&device, name, sampling).map(Resource::Sampler);
        let texels = if terrain.land == Land::Dunes { detail::ripples() } else { detail::rubble() };
        let info = ImageInfo::texture(UVec2::splat(detail::SIDE), Format::R8G8B8A8_UNORM, true);
        let detail = commands.create_texture_from("terrain detail", info, texels.as_flattened())?;
        let drape = terrain
            .drape
            .as_ref()
            .map(|drape| textures::colour_texture(commands, "terrain drape", &drape.image))
            .transpose()?;
        Ok(Self {
            corners: commands.create_geometry("chunk corners", Usage::VERTEX_BUFFER, &corners)?,
            triangles: (
                commands.create_geometry("chunk indices", Usage::INDEX_BUFFER, &indices)?,
                indices.len() as u32,
            ),
            edges: (commands.create_geometry("chunk edges", Usage::INDEX_BUFFER, &edges)?, edges.len() as u32),
            pages: terrain.relief.pages().map(|(first, last)| Page { first, last, group: None }).collect(),
            original: terrain.clone(),
            shared: [
                Resource::Texture(detail.clone()),
                Resource::Texture(drape.unwrap_or(detail)),
                sampler("clamped sampler", clamp)?,
                sampler("repeating sampler", Sampling::default())?,
            ],
            exact: sampler(
                "height sampler",
                Sampling { magnify_nearest: true, minify_nearest: true, no_mipmaps: true, ..clamp },
            )?,
            land: None,
        })
    }

    /// Uploads a new cover, and the missing page that is nearest the eye. Returns whether more are missing.
    pub fn upload(
        &mut self,
        commands: &mut Commands,
        pipelines: &Pipelines,
        terrain: &Terrain,
        cover: &Arc<Cover>,
        eye: DVec3,
    ) -> Result<bool> {
        if !self.land.as_ref().is_some_and(|(uploaded, _)| Arc::ptr_eq(uploaded, cover)) {
            let info = ImageInfo::texture(cover.size, Format::R8G8B8A8_UNORM, true);
            let texture =
                Resource::Texture(commands.create_texture_from("terrain cover", info, cover.texels.as_flattened())?);
            let resources = [texture].into_iter().chain(self.shared.clone()).collect();
            self.land = Some((cover.clone(), BindGroup::new(&pipelines.land_set, "land", resources)?));
        }
        let distance =
            |page: &&mut Page| terrain.to_grid(eye).distance((page.first + page.last).as_dvec2() / 2.0) as u64;
        if let Some(Page { first, last, group }) =
            self.pages.iter_mut().filter(|page| page.group.is_none()).min_by_key(distance)
        {
            let (first, last, grid) = (*first, *last, &terrain.relief.grid);
            let (size, name) = (last - first + 1, format!("page {}", first / PAGE_CELLS));
            let format =
                if matches!(grid.samples, Samples::Integer(_)) { Format::R16_UNORM } else { Format::R32_SFLOAT };
            let heights = commands.create_texture(
                &format!("{name} heights"),
                ImageInfo::texture(size, format, false),
                |start, memory| {
                    let bytes = |row: u32| grid.bytes(row, first.x..last.x + 1);
                    (first.y + start..)
                        .zip(memory.chunks_mut(bytes(0).len()))
                        .for_each(|(row, memory)| memory.copy_from_slice(bytes(row)));
                },
            )?;
            let normals = commands.create_texture(
                &format!("{name} normals"),
                ImageInfo::texture(size, Format::R8G8_UNORM, true),
                |start, memory| {
                    self.original.write_normals(first + UVec2::Y * start, last, memory);
                },
            )?;
            *group = Some(BindGroup::new(
                &pipelines.page_set,
                &name,
                vec![Resource::Texture(heights), Resource::Texture(normals), self.exact.clone()],
            )?);
        }
        Ok(self.pages.iter().any(|page| page.group.is_none()))
    }

    /// The land set, unless this is a desert, whose sky is clear.
    pub fn cloud_source(&self) -> Option<&Arc<BindGroup>> {
        self.land.as_ref().map(|(_, group)| group).filter(|_| self.original.land != Land::Dunes)
    }

    pub fn uniforms(&self, workspace: &Workspace, view: &View) -> Option<GroundUniforms> {
        let (terrain, (cover, _)) = (workspace.document.terrain()?, self.land.as_ref()?);
        let steepness: Vec2 = terrain.slope_per_unit() / self.original.slope_per_unit();
        Some(GroundUniforms::new(terrain, cover, view, steepness, workspace.look.contours))
    }

    pub fn draw(&self, pass: &mut Pass) -> Result<()> {
        let (view, look) = (pass.view, pass.workspace.look);
        let Some((_, land)) = self.land.as_ref().filter(|_| !view.chunks.is_empty()) else { return Ok(()) };
        let wireframe = look.mode == Mode::Wireframe;
        let (indices, count) = if wireframe { &self.edges } else { &self.triangles };
        let extras = look.mode != Mode::Shaded || look.contours || view.subject.is_some();
        let features = [extras, self.original.land == Land::Dunes, self.original.drape.is_some()];
        let pages_across = self.original.relief.grid.last().x.div_ceil(PAGE_CELLS);
        let page_of = |chunk: &Chunk| (chunk.first_sample / PAGE_CELLS).dot(UVec2::new(1, pages_across)) as usize;
        pass.labelled(Label::Terrain, |pass| {
            pass.bind(Key { program: Program::Terrain, features, wireframe, blend: false })?;
            pass.drawing.set_tests(true, view.role != Role::Pasted, false);
            pass.drawing.bind_group(2, land);
            pass.drawing.bind_geometry(&self.corners, indices);
            pass.drawing.stream(1, &view.chunks)?;
            let mut first = 0;
            for chunks in view.chunks.chunk_by(|a, b| page_of(a) == page_of(b)) {
                let (page, end) = (&self.pages[page_of(&chunks[0])], first + chunks.len() as u32);
                if let Some(group) = &page.group {
                    pass.drawing.bind_group(1, group);
                    pass.drawing.push(&Push {
                        wvp: view.terrain_wvp,
                        page_first: page.first,
                        page_size: page.last - page.first + 1,
                    });
                    pass.drawing.draw_indexed(0..*count, 0, first..end);
                    *pass.triangles += u64::from(self.triangles.1 / 3) * chunks.len() as u64;
                }
                first = end;
            }
            pass.drawing.timestamp("terrain");
            Ok(())
        })
    }
}
