//! Which buffers hold a part of the model.

use std::io;

use serde_json::Value;

use super::materials::index;
use super::schema::{BufferView, Document};
use crate::material::mime_type;

/// What the document does with one buffer.
#[derive(Clone, Default)]
pub(super) struct Usage {
    /// Whether a mesh, a skin, a clip or an extension reads it.
    has_data: bool,
    /// The bytes at which images are said to start.
    images: Vec<usize>,
    /// Bytes, up to the end of its last view, used or not.
    pub extent: usize,
}

impl Usage {
    pub fn is_used(&self) -> bool {
        self.has_data || !self.images.is_empty()
    }

    /// Refuses a file that is there only for its images, and has none.
    pub fn check(&self, bytes: Vec<u8>) -> io::Result<Vec<u8>> {
        let is_image = |&start: &usize| bytes.get(start..).and_then(mime_type).is_some();
        if self.has_data || self.images.iter().any(is_image) {
            return Ok(bytes);
        }
        Err(io::Error::other("it is said to hold images, and holds none"))
    }
}

/// For each buffer. Indices that point to nothing are passed over here, and refused later.
pub(super) fn used_buffers(json: &Value, document: &Document) -> Vec<Usage> {
    let mut uses = vec![Usage::default(); document.buffers.len()];
    let ranges = |view: &BufferView| {
        let packed = view.extensions.meshopt.as_ref().map(|it| [it.buffer, it.byte_offset, it.byte_length]);
        packed.into_iter().chain([[view.buffer, view.byte_offset, view.byte_length]]).map(|range| range.map(|it| it.0))
    };
    let views =
        |indices: Vec<usize>| indices.into_iter().filter_map(|view| document.buffer_views.get(view)).flat_map(ranges);
    let mut note = |buffer: usize, change: &dyn Fn(&mut Usage)| uses.get_mut(buffer).into_iter().for_each(change);
    for [buffer, offset, length] in document.buffer_views.iter().flat_map(ranges) {
        note(buffer, &|usage| usage.extent = usage.extent.max(offset.saturating_add(length)));
    }
    for [buffer, offset, _] in views(document.images.iter().filter_map(|image| image.buffer_view.0).collect()) {
        note(buffer, &|usage| usage.images.push(offset));
    }
    for [buffer, ..] in views(data_views(json, document)) {
        note(buffer, &|usage| usage.has_data = true);
    }
    uses
}

fn data_views(json: &Value, document: &Document) -> Vec<usize> {
    let primitives = document.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let links = primitives.flat_map(|primitive| {
        let shifts = primitive.targets.iter().flat_map(|target| [target.position, target.normal]);
        primitive.attributes.values().copied().chain([primitive.indices]).chain(shifts)
    });
    let binds = document.skins.iter().map(|skin| skin.inverse_bind_matrices);
    let keys =
        document.animations.iter().flat_map(|animation| &animation.samplers).flat_map(|it| [it.input.0, it.output.0]);
    let nodes = json["nodes"].as_array().into_iter().flatten();
    let copies = nodes.filter_map(|node| node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"].as_object());
    let accessors = links
        .chain(binds)
        .filter_map(|link| link.0)
        .chain(keys)
        .chain(copies.flat_map(|all| all.values()).filter_map(index));
    let mut views = Vec::new();
    for accessor in accessors.filter_map(|accessor| document.accessors.get(accessor)) {
        let sparse = accessor.sparse.iter().flat_map(|sparse| [sparse.indices.buffer_view, sparse.values.buffer_view]);
        views.extend(sparse.chain([accessor.buffer_view]).filter_map(|link| link.0));
    }
    of_extensions(json, false, &mut views);
    views
}

/// The views that any extension names by glTF's own word, as Draco's does.
fn of_extensions(value: &Value, is_inside: bool, views: &mut Vec<usize>) {
    value.as_array().into_iter().flatten().for_each(|item| of_extensions(item, is_inside, views));
    for (key, item) in value.as_object().into_iter().flatten() {
        views.extend(index(item).filter(|_| is_inside && key == "bufferView"));
        of_extensions(item, is_inside || key == "extensions", views);
    }
}
