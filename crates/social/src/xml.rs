//! XML as a tree. No entity of a document's own is expanded, and nothing is fetched.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

/// Of one document. Ten minutes of annotated speech take a tenth of it.
pub const MOST_BYTES: usize = 1 << 20;
const DEEPEST: usize = 32;
const MOST_ATTRIBUTES: usize = 100;

/// Names are as they are written, with any prefix: other systems leave theirs unbound.
#[derive(Clone, Debug, Default)]
pub(crate) struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub content: Vec<Node>,
}

#[derive(Clone, Debug)]
pub(crate) enum Node {
    Element(Element),
    Text(String),
}

/// The name of the encoding that a document's declaration gives.
pub fn declared_encoding(bytes: &[u8]) -> Option<Vec<u8>> {
    let Event::Decl(declaration) = Reader::from_reader(bytes).read_event().ok()? else { return None };
    Some(declaration.encoding()?.ok()?.into_owned())
}

impl Element {
    /// A nameless element that holds all that is in the text.
    pub fn parse(text: &str) -> Result<Element, String> {
        let (mut reader, mut open) = (Reader::from_str(text), vec![Element::default()]);
        let outcome = Element::read(&mut reader, &mut open);
        let before = text.bytes().take(reader.buffer_position() as usize);
        outcome.map_err(|cause| format!("line {}: {cause}", 1 + before.filter(|&byte| byte == b'\n').count()))?;
        match &open[1..] {
            [] => Ok(open.remove(0)),
            [.., last] => Err(format!("<{}> is never closed", marionette_plain_words::clipped(&last.name))),
        }
    }

    fn read(reader: &mut Reader<&[u8]>, open: &mut Vec<Element>) -> Result<(), Box<dyn std::error::Error>> {
        loop {
            let node = match reader.read_event()? {
                Event::Start(_) if open.len() > DEEPEST => return Err(format!("it is over {DEEPEST} deep").into()),
                Event::Start(tag) => {
                    open.push(Element::of(&tag)?);
                    continue;
                }
                Event::End(_) => Node::Element(open.pop().unwrap_or_default()),
                Event::Empty(tag) => Node::Element(Element::of(&tag)?),
                Event::Text(text) => Node::Text(text.decode()?.into()),
                Event::CData(text) => Node::Text(text.decode()?.into()),
                Event::GeneralRef(name) => Node::Text(unescape(&format!("&{};", name.decode()?))?.into()),
                Event::Eof => return Ok(()),
                _ => continue,
            };
            open.last_mut().ok_or("an end has no start")?.content.push(node);
        }
    }

    fn of(tag: &BytesStart) -> Result<Element, Box<dyn std::error::Error>> {
        let mut element = Element { name: str::from_utf8(tag.name().0)?.into(), ..Element::default() };
        for attribute in tag.attributes() {
            let attribute = attribute?;
            let value = unescape(str::from_utf8(&attribute.value)?)?;
            element.attributes.push((str::from_utf8(attribute.key.0)?.into(), value.trim().into()));
            if element.attributes.len() > MOST_ATTRIBUTES {
                return Err(format!("an element has over {MOST_ATTRIBUTES} attributes").into());
            }
        }
        Ok(element)
    }

    /// Its name, with no prefix, as a [`word`].
    pub fn kind(&self) -> String {
        word(self.name.rsplit(':').next().unwrap_or_default())
    }

    /// The first of these attributes that it has.
    pub fn get(&self, names: &[&str]) -> Option<&str> {
        let find = |name: &&str| self.attributes.iter().find(|(own, value)| own == name && !value.is_empty());
        names.iter().find_map(find).map(|(_, value)| value.as_str())
    }

    pub fn set(&mut self, name: &str, value: String) {
        self.attributes.retain(|(own, _)| own != name);
        self.attributes.push((name.to_owned(), value));
    }

    pub fn children(&self) -> impl Iterator<Item = &Element> {
        self.content.iter().filter_map(|node| if let Node::Element(child) = node { Some(child) } else { None })
    }

    /// The first of that kind within it, at any depth.
    pub fn find(&self, kind: &str) -> Option<&Element> {
        self.children().find_map(|child| if child.kind() == kind { Some(child) } else { child.find(kind) })
    }
}

/// Dialects write `strokeStart`, `stroke_start` and `STROKE-START`.
pub(crate) fn word(name: &str) -> String {
    name.replace(['_', '-'], "").to_lowercase()
}
