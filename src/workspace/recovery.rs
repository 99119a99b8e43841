//! Saving, and the recovery files that keep unsaved edits through a quit or a crash.

use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};

use super::Workspace;
use crate::formats::{self, files, scene_file};

/// How long an edit may go unwritten, so that a drag is not written in every frame.
const DELAY_SECONDS: f64 = 1.0;

#[derive(Debug, Default)]
pub struct Recovery {
    /// `None` where nothing can be edited.
    folder: Option<PathBuf>,
    /// The open document's recovery file.
    own: Option<PathBuf>,
    /// The age of the oldest edit that is not in that file.
    unwritten_seconds: Option<f64>,
    /// The recovery files of other documents, newest first.
    pub offered: Vec<PathBuf>,
}

impl Recovery {
    pub fn in_folder(folder: PathBuf) -> Self {
        Self { folder: Some(folder), ..Self::default() }.for_next_document(None)
    }

    pub(super) fn for_next_document(&self, own: Option<PathBuf>) -> Self {
        let entries = self.folder.iter().flat_map(std::fs::read_dir).flatten().flatten();
        let mut offered: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
        offered.retain(|path| formats::is_scene_file(path) && Some(path) != own.as_ref());
        offered.sort_by(|a, b| b.cmp(a));
        Self { folder: self.folder.clone(), own, unwritten_seconds: None, offered }
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.own.is_some() || self.unwritten_seconds.is_some()
    }

    pub(super) fn note_edit(&mut self) {
        self.unwritten_seconds.get_or_insert(0.0);
    }

    pub(super) fn discard(&mut self, path: &Path) -> Result<()> {
        self.offered.retain(|offered| offered != path);
        std::fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))
    }

    /// The title of the document that a recovery file holds.
    pub fn title_of(path: &Path) -> String {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        files::inert(stem.split_once(' ').map_or(&stem, |(_, title)| title))
    }
}

impl Workspace {
    pub(super) fn save(&mut self, path: PathBuf) -> Result<()> {
        // Any other extension would keep it from being opened as a scene.
        let path = if formats::is_scene_file(&path) { path } else { path.with_added_extension("toml") };
        scene_file::save(&path, &self.document, self.camera, self.convention)?;
        self.tell(format!("Saved {}", files::inert(&path.display().to_string())));
        self.source = super::Source::of_files(vec![path.clone()]);
        (self.document.title, self.document.path) = (files::file_name(&path), Some(std::path::absolute(path)?));
        self.recovery.unwritten_seconds = None;
        self.recovery.own.take().map_or(Ok(()), |own| self.recovery.discard(&own))
    }

    pub(super) fn keep_recovery(&mut self, seconds: f64) {
        let Some(age) = &mut self.recovery.unwritten_seconds else { return };
        *age += seconds;
        if *age >= DELAY_SECONDS
            && let Err(error) = self.write_recovery()
        {
            // Quitting or opening another file tries again; until then, one message is enough.
            self.recovery.unwritten_seconds = Some(f64::NEG_INFINITY);
            self.report(Err(error));
        }
    }

    /// Brings the recovery file up to date, and gives its path if there are unsaved edits.
    pub fn write_recovery(&mut self) -> Result<Option<PathBuf>> {
        if let Some(folder) = self.recovery.folder.as_ref().filter(|_| self.recovery.unwritten_seconds.is_some()) {
            std::fs::create_dir_all(folder)
                .with_context(|| format!("cannot keep unsaved edits in {}", folder.display()))?;
            let title: String = self
                .document
                .title
                .chars()
                .take(40)
                .map(|c| if c.is_alphanumeric() || c == '.' { c } else { ' ' })
                .collect();
            let name = format!("{} {title}.toml", SystemTime::now().duration_since(UNIX_EPOCH)?.as_micros());
            let path = self.recovery.own.clone().unwrap_or_else(|| folder.join(name));
            scene_file::save(&path, &self.document, self.camera, self.convention)?;
            (self.recovery.own, self.recovery.unwritten_seconds) = (Some(path), None);
        }
        Ok(self.recovery.own.clone())
    }
}
