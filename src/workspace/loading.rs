//! From files to an open document, in the background, along with the terrain's baked light.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::DVec3;

use super::job::Job;
use super::{Look, Workspace};
use crate::demos::Demo;
use crate::formats::elevation::{TerrainOptions, Unclear};
use crate::formats::{self, CameraChoice, Document, Draft, files};
use crate::progress::Progress;
use crate::scene::Shape;
use crate::terrain::{Cover, Lighting, Post};

/// What to open.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Source {
    pub demo: Option<Demo>,
    pub files: Vec<PathBuf>,
    pub terrain: TerrainOptions,
    /// The files join the open scene instead of replacing it.
    pub adds: bool,
}

pub struct Loaded {
    pub source: Source,
    pub document: Document,
    pub cover: Option<Arc<Cover>>,
}

pub(super) struct Loading {
    source: Source,
    /// The recovery file that this is, if it is one.
    recovered: Option<PathBuf>,
    progress: Arc<Progress>,
    job: Job<Result<Loaded>>,
}

impl Source {
    pub fn of_files(files: Vec<PathBuf>) -> Self {
        Self { files, ..Self::default() }
    }

    pub fn of_demo(demo: Demo) -> Self {
        Self { demo: Some(demo), ..Self::default() }
    }

    fn title(&self) -> String {
        let names = self.demo.map(Demo::name).into_iter().chain(self.files.iter().map(|path| files::file_name(path)));
        names.collect::<Vec<_>>().join(" + ")
    }

    pub fn load(self, progress: &Progress) -> Result<Loaded> {
        self.load_onto(Draft::default(), progress)
    }

    fn load_onto(self, mut draft: Draft, progress: &Progress) -> Result<Loaded> {
        self.demo.map(|demo| demo.add_to(&mut draft, &self.terrain, progress)).transpose()?;
        self.files.iter().try_for_each(|path| draft.add(path, &self.terrain, progress))?;
        let mut document = draft.finish().with_context(|| format!("cannot open {}", self.title()))?;
        if document.title.is_empty() {
            document.title = self.title();
        }
        if document.ground.is_none() && self.terrain != TerrainOptions::default() {
            document.notices.push("There is no terrain, so the terrain options were not used.".into());
        }
        let meshes = document.scene.loose_bounds(None);
        let ground =
            document.terrain().filter(|_| !meshes.is_empty()).and_then(|terrain| terrain.ground(meshes.centre()));
        if ground.is_some_and(|ground| meshes.max.y < ground) {
            let notice = "Models keep their own coordinates, and these lie under the ground. Select one and choose Put on ground.";
            document.notices.push(notice.into());
        }
        Ok(Loaded { source: self, document, cover: None })
    }
}

impl Loaded {
    /// Bakes the terrain's light, which only drawing needs.
    pub fn lit(self, progress: &Progress) -> Self {
        progress.begin("Lighting", 1);
        let cover = self.document.terrain().map(|terrain| Arc::new(Cover::bake(terrain, &lighting(&self.document))));
        Self { cover, ..self }
    }
}

pub(super) fn lighting(document: &Document) -> Lighting {
    let scene = &document.scene;
    let is_pillar = |&id: &usize| scene.mesh_of(id).is_some_and(|mesh| mesh.shape == Some(Shape::Pillar));
    let post = |id: usize| Post {
        top: scene.world(id).transform_point3(DVec3::Y / 2.0),
        radius: scene.world(id).matrix3.x_axis.length() * 0.4,
    };
    Lighting { sun: document.sun, posts: (0..scene.nodes().len()).filter(is_pillar).map(post).collect() }
}

impl Workspace {
    /// What dropping or choosing these files should do: models join a terrain that the user opened, and anything
    /// else replaces the scene.
    pub fn source_for(&self, files: Vec<PathBuf>) -> Source {
        let has_terrain = self.document.ground.as_ref().is_some_and(|ground| ground.path.is_some());
        let only_models = !files.iter().any(|path| formats::is_terrain(path) || formats::is_scene_file(path));
        Source { adds: has_terrain && only_models, ..Source::of_files(files) }
    }

    /// The stage that a load has reached, and how much of that is done.
    pub fn progress(&self) -> Option<(&'static str, f32)> {
        self.loading.as_ref().map(|loading| loading.progress.now())
    }

    pub(super) fn start_loading(&mut self, source: Source, recovered: Option<PathBuf>) {
        let draft = if source.adds { Draft::of(&self.document) } else { Draft::default() };
        let progress = Arc::new(Progress::default());
        let (their_source, their_progress) = (source.clone(), progress.clone());
        let job = Job::start_parallel(move || Ok(their_source.load_onto(draft, &their_progress)?.lit(&their_progress)));
        (self.loading, self.question) = (Some(Loading { source, recovered, progress, job }), None);
    }

    /// Returns whether a load was under way.
    pub(super) fn poll_loading(&mut self) -> bool {
        let Some(mut loading) = self.loading.take() else { return false };
        match loading.job.poll().map(Result::flatten) {
            None => self.loading = Some(loading),
            Some(Ok(loaded)) if loaded.source.adds => self.extend_with(loaded),
            Some(Ok(loaded)) => {
                let result = self.replace_with(loaded, loading.recovered);
                self.report(result);
            }
            Some(Err(error)) => match error.downcast_ref::<Unclear>() {
                Some(unclear) => self.question = Some((loading.source, unclear.clone())),
                None => self.report(Err(error)),
            },
        }
        true
    }

    fn extend_with(&mut self, Loaded { source, mut document, cover }: Loaded) {
        let (old, known) = (&self.document, self.document.scene.nodes().len());
        // Nodes may have been edited while the files were being read.
        for id in (0..known).filter(|&id| document.scene.placement(id) != old.scene.placement(id)).collect::<Vec<_>>() {
            document.scene.set_placement(id, old.scene.placement(id)).ok();
        }
        self.selection = document.scene.children(None).iter().copied().find(|&id| id >= known);
        document.notices[old.notices.len()..].iter().for_each(|notice| self.tell(notice.clone()));
        self.source.files.extend(source.files);
        (self.bounds, self.document, self.cover) = (document.bounds(), document, cover);
        self.generation += 1;
        self.note_edit();
    }

    fn replace_with(&mut self, loaded: Loaded, recovered: Option<PathBuf>) -> Result<()> {
        let mut new = Self::new(loaded, CameraChoice::default(), self.viewport)?;
        self.write_recovery().context("the scene stays open, because its unsaved edits could not be kept")?;
        new.convention = new.document.convention.unwrap_or(self.convention);
        new.look = Look { mode: super::Mode::Shaded, ..self.look };
        (new.generation, new.flight) = (self.generation + 1, self.flight.take());
        new.recovery = self.recovery.for_next_document(recovered.clone());
        new.document.notices.clone().into_iter().for_each(|notice| new.tell(notice));
        if recovered.is_some() {
            (new.document.path, new.document.title) = (None, "recovered scene".into());
        }
        *self = new;
        Ok(())
    }

    /// Bakes the light again after a change that it depends on. Returns whether that was under way.
    pub(super) fn poll_cover(&mut self) -> bool {
        if let Some(job) = &mut self.baking {
            if let Some(result) = job.poll() {
                self.baking = None;
                let result = result.map(|cover| self.cover = Some(Arc::new(cover)));
                self.report(result);
            }
            return true;
        }
        if let Some(terrain) = self.document.terrain().filter(|_| std::mem::take(&mut self.cover_is_stale)) {
            let (terrain, lighting) = (terrain.clone(), lighting(&self.document));
            if self.baked.replace(lighting.clone()).as_ref() != Some(&lighting) {
                self.baking = Some(Job::start_parallel(move || Cover::bake(&terrain, &lighting)));
            }
        }
        self.baking.is_some()
    }
}
