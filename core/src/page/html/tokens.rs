//! Tags and text from `html5gum`, copying only the attributes that some rule reads.

use alloc::vec::Vec;

use html5gum::{Emitter, State, Tokenizer};

/// One start or end tag.
#[derive(Default)]
pub(super) struct Tag {
    pub name: Vec<u8>,
    pub is_end: bool,
    pub is_self_closing: bool,
    /// Names and values, end to end.
    text: Vec<u8>,
    /// Where each attribute's name and value start.
    starts: Vec<(usize, usize)>,
}

impl Tag {
    pub fn attributes(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        let ends = self.starts.iter().skip(1).map(|(next, _)| *next).chain([self.text.len()]);
        self.starts
            .iter()
            .zip(ends)
            .map(|(&(name, value), end)| (&self.text[name..value], &self.text[value..end]))
    }

    pub fn attribute(&self, wanted: &str) -> Option<&[u8]> {
        self.attributes().find(|(name, _)| *name == wanted.as_bytes()).map(|(_, value)| value.trim_ascii())
    }
}

pub(super) trait Reader {
    fn wants_attributes(&self, tag_name: &[u8]) -> bool;
    fn tag(&mut self, tag: &Tag);
    /// `within` names the element whose content is not markup, such as `title` or `script`, or is empty.
    fn text(&mut self, text: &[u8], within: &[u8]);
    /// Whether nothing from byte `position` on can matter.
    fn is_finished(&self, position: usize) -> bool;
}

pub(super) fn tokenise(html: &[u8], reader: &mut impl Reader) {
    let sink = Sink {
        reader,
        tag: Tag::default(),
        raw_element: Vec::new(),
        keeps_attributes: false,
        position: 0,
        is_finished: false,
    };
    // The sink yields a token only to stop early.
    Tokenizer::new_with_emitter(html, sink).next();
}

struct Sink<'a, R> {
    reader: &'a mut R,
    tag: Tag,
    raw_element: Vec<u8>,
    keeps_attributes: bool,
    position: usize,
    is_finished: bool,
}

impl<R> Sink<'_, R> {
    fn open_tag(&mut self, is_end: bool) {
        self.tag.name.clear();
        self.tag.text.clear();
        self.tag.starts.clear();
        (self.tag.is_end, self.tag.is_self_closing) = (is_end, false);
    }
}

macro_rules! ignore {
    ($($method:ident($($argument:ty)?);)+) => {$(fn $method(&mut self $(, _: $argument)?) {})+};
}

impl<R: Reader> Emitter for Sink<'_, R> {
    type Token = ();

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    fn pop_token(&mut self) -> Option<()> {
        self.is_finished.then_some(())
    }

    fn move_position(&mut self, offset: isize) {
        self.position = self.position.wrapping_add_signed(offset);
    }

    fn emit_string(&mut self, text: &[u8]) {
        self.reader.text(text, &self.raw_element);
    }

    fn init_start_tag(&mut self) {
        self.open_tag(false);
    }

    fn init_end_tag(&mut self) {
        self.open_tag(true);
    }

    fn push_tag_name(&mut self, name: &[u8]) {
        self.tag.name.extend_from_slice(name);
    }

    fn set_self_closing(&mut self) {
        self.tag.is_self_closing = true;
    }

    fn init_attribute(&mut self) {
        self.keeps_attributes = self.reader.wants_attributes(&self.tag.name);
        if self.keeps_attributes {
            self.tag.starts.push((self.tag.text.len(), self.tag.text.len()));
        }
    }

    fn push_attribute_name(&mut self, name: &[u8]) {
        if let Some((_, value_start)) = self.tag.starts.last_mut() {
            self.tag.text.extend_from_slice(name);
            *value_start = self.tag.text.len();
        }
    }

    fn push_attribute_value(&mut self, value: &[u8]) {
        if self.keeps_attributes {
            self.tag.text.extend_from_slice(value);
        }
    }

    fn current_is_appropriate_end_tag_token(&mut self) -> bool {
        self.tag.is_end && self.tag.name == self.raw_element
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        self.reader.tag(&self.tag);
        self.is_finished = self.reader.is_finished(self.position);
        self.raw_element.clear();
        // Google runs scripts, so `noscript` holds no markup. XHTML and SVG may close these in place.
        let opens = !self.tag.is_end && !self.tag.is_self_closing;
        let state = opens.then(|| html5gum::naive_next_state(&self.tag.name))??;
        self.raw_element.extend_from_slice(&self.tag.name);
        Some(state)
    }

    ignore! {
        set_last_start_tag(Option<&[u8]>); emit_eof(); emit_error(html5gum::Error);
        init_comment(); push_comment(&[u8]); emit_current_comment();
        init_doctype(); push_doctype_name(&[u8]); set_force_quirks(); emit_current_doctype();
        set_doctype_public_identifier(&[u8]); set_doctype_system_identifier(&[u8]);
        push_doctype_public_identifier(&[u8]); push_doctype_system_identifier(&[u8]);
        init_processing_instruction(); push_processing_instruction_target(&[u8]);
        push_processing_instruction_data(&[u8]); emit_current_processing_instruction();
    }
}
