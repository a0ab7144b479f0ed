//! What a project calls a model's nodes and morph targets.

use std::collections::HashMap;

use rig_io::Scene;

/// A node goes by its name. Of several with one name, the second is `name#2`. A morph target is `node/target`.
#[derive(Debug)]
pub(crate) struct Names {
    bones: Unique,
    /// In the order of the nodes, then of each one's targets. The scene's parameters follow.
    morphs: Unique,
}

#[derive(Debug, Default)]
struct Unique {
    names: Vec<String>,
    places: HashMap<String, usize>,
}

impl Names {
    pub fn of(scene: &Scene) -> Names {
        let bones = Unique::new(scene.skeleton.bones().iter().map(|bone| bone.name.clone()));
        let mut instances: Vec<_> = scene.all_instances().collect();
        instances.sort_by_key(|instance| instance.node);
        let morphs = instances.into_iter().flat_map(|instance| {
            let (node, targets) = (&bones.names[instance.node], &scene.meshes[instance.mesh].target_names);
            (0..instance.weights.len()).map(move |at| format!("{node}/{}", targets.get(at).map_or("", String::as_str)))
        });
        let parameters = scene
            .parameters
            .iter()
            .flat_map(|parameter| std::iter::repeat_n(parameter.name.clone(), parameter.rest.len()));
        let morphs = Unique::new(morphs.chain(parameters));
        Names { bones, morphs }
    }

    pub fn bones(&self) -> &[String] {
        &self.bones.names
    }

    pub fn bone(&self, name: &str) -> Option<usize> {
        self.bones.places.get(name).copied()
    }

    pub fn morphs(&self) -> &[String] {
        &self.morphs.names
    }

    pub fn morph(&self, name: &str) -> Option<usize> {
        self.morphs.places.get(name).copied()
    }
}

impl Unique {
    fn new(given: impl Iterator<Item = String>) -> Unique {
        let (mut unique, mut counts) = (Unique::default(), HashMap::<String, usize>::new());
        for given in given {
            let mut name = given.clone();
            let count = counts.entry(given.clone()).or_insert(1);
            while unique.places.contains_key(&name) {
                *count += 1;
                name = format!("{given}#{count}");
            }
            unique.places.insert(name.clone(), unique.names.len());
            unique.names.push(name);
        }
        unique
    }
}

#[cfg(test)]
mod tests {
    use super::Unique;

    #[test]
    fn shared_and_empty_names_are_told_apart() {
        let unique = Unique::new(["a", "", "a#2", "a", "", "a#2"].map(String::from).into_iter());
        assert_eq!(unique.names, ["a", "", "a#2", "a#3", "#2", "a#2#2"]);
    }
}
