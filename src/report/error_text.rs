//! An error as a terminal shows it.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::text;
use crate::context::Error;

impl Error {
    /// The message with the lines of the script that led to it, and any advice, as the `availab` command prints it.
    pub fn report(&self) -> String {
        self.render(false)
    }

    pub(crate) fn render(&self, colour: bool) -> String {
        let message = text::safe(self.message());
        let mut report = Group::with_title(Level::ERROR.secondary_title(&message));
        for (index, excerpt) in self.excerpts().iter().enumerate() {
            let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            let mark = kind.span(excerpt.span.clone()).label((index > 0).then_some("called from here"));
            report = report.element(Snippet::source(&*excerpt.text).path(&excerpt.script).annotation(mark));
        }
        let report = report.elements(self.advice().iter().map(|advice| Level::HELP.message(advice)));
        if colour { Renderer::styled() } else { Renderer::plain() }.render(&[report])
    }
}
