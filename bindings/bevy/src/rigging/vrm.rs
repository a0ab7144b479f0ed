//! Keeps what a VRM states of itself, which Bevy's loader would drop.

use std::sync::Arc;

use bevy::asset::LoadContext;
use bevy::gltf::GltfLoaderSettings;
use bevy::gltf::extensions::{ErasedGltfExtensionHandler, GltfExtensionHandler, GltfExtensionHandlers};
use bevy::prelude::*;
use humanoid::Vrm;

/// On each node of a VRM, with the indices by which the file knows it and its mesh.
#[derive(Component, Clone, Reflect)]
#[reflect(opaque, no_auto_register, Component, Clone)]
pub(super) struct VrmNode {
    pub vrm: Arc<Vrm>,
    pub node: usize,
    pub mesh: Option<usize>,
}

/// The loader clones it for each file.
#[derive(Clone)]
struct Reader(Option<Arc<Vrm>>);

impl GltfExtensionHandler for Reader {
    fn dyn_clone(&self) -> Box<dyn ErasedGltfExtensionHandler> {
        Box::new(self.clone())
    }

    fn on_root(&mut self, _: &mut LoadContext, file: &gltf::Gltf, _: &GltfLoaderSettings) {
        let extensions = file.extensions().filter(|all| all.contains_key("VRM") || all.contains_key("VRMC_vrm"));
        self.0 = extensions.map(|all| {
            let mut vrm = Vrm::from_json(&all.clone().into());
            for (node, own) in file.nodes().filter_map(|node| Some((node.index(), node.extensions()?.clone()))) {
                vrm.read_node(node, &own.into());
            }
            Arc::new(vrm)
        });
    }

    fn on_gltf_node(&mut self, _: &mut LoadContext, node: &gltf::Node, entity: &mut EntityWorldMut) {
        if let Some(vrm) = self.0.clone() {
            entity.insert(VrmNode { vrm, node: node.index(), mesh: node.mesh().map(|mesh| mesh.index()) });
        }
    }
}

/// Before any file is loaded, so the lock is free. An app may have no loader.
pub(crate) fn install(app: &mut App) {
    let handlers = app.register_type::<VrmNode>().world().get_resource::<GltfExtensionHandlers>();
    handlers.inspect(|handlers| bevy::tasks::block_on(handlers.0.write()).push(Box::new(Reader(None))));
}
