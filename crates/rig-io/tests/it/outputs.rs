//! What may be replaced on the disk, and what is left after a failure.

use std::fs;
use std::path::{Path, PathBuf};

use rig_io::{Character, Consent, Error, Export, ExportFormat, ExportOptions, Kept, Opened, Output, Planned};
use tempfile::{TempDir, tempdir};

fn put(folder: &TempDir, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    fs::write(folder.path().join(name), content).unwrap();
    folder.path().join(name)
}

fn kept<T>(outcome: Result<T, Error>) -> Option<Kept> {
    match outcome {
        Ok(_) => None,
        Err(Error::Kept { reason, .. }) => Some(reason),
        Err(other) => panic!("{other}"),
    }
}

#[test]
fn each_kind_of_file_needs_its_own_consent() {
    let folder = tempdir().unwrap();
    let (file, free) = (put(&folder, "file", "now"), folder.path().join("free"));
    let (read, unchanged, changed) = ([file.clone()], Opened::new(&file, b"now"), Opened::new(&file, b"was"));
    let verdicts = |path: &Path, sources: &[PathBuf], original| {
        [Consent::None, Consent::Named, Consent::Asked]
            .map(|consent| kept(Output::new(path, consent, sources, original)))
    };
    assert_eq!(verdicts(&free, &read, Some(&changed)), [None; 3]);
    assert_eq!(verdicts(&file, &[], None), [Some(Kept::Unnamed), None, None]);
    assert_eq!(verdicts(&file, &read, None), [Some(Kept::Source); 3]);
    assert_eq!(verdicts(&file, &read, Some(&unchanged)), [Some(Kept::Unnamed), None, None]);
    assert_eq!(verdicts(&file, &read, Some(&changed)), [Some(Kept::Unnamed), Some(Kept::Changed), None]);
}

#[test]
fn a_file_that_comes_during_the_work_is_kept_and_so_are_the_others() {
    let folder = tempdir().unwrap();
    let (first, second) = (put(&folder, "first", "old"), folder.path().join("second"));
    let outputs = [(&first, Consent::Named), (&second, Consent::None)]
        .map(|(path, consent)| Output::new(path, consent, &[], None).unwrap());
    put(&folder, "second", "another's");
    assert_eq!(kept(Output::write_all(outputs.into(), &["new"; 2])), Some(Kept::Unnamed));
    assert_eq!([first, second].map(|file| fs::read_to_string(file).unwrap()), ["old", "another's"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_refusal_that_no_consent_would_lift_comes_first() {
    let (folder, character) = (tempdir().unwrap(), Character::open("mannequin".as_ref(), None).unwrap());
    let cast = [(&character, Planned::Ready); 3];
    let export = Export::new(cast, &folder.path().join("take.glb"), ExportFormat::Glb).unwrap();
    put(&folder, "take-2.glb", "unnamed");
    let read = put(&folder, "take-3.glb", "read");
    assert_eq!(kept(export.outputs(Consent::Named, &[])), Some(Kept::Unnamed));
    assert_eq!(kept(export.outputs(Consent::Named, &[read])), Some(Kept::Source));
    assert_eq!(kept(export.outputs(Consent::Asked, &[])), None);
}

#[test]
fn a_model_that_has_changed_since_it_was_opened_is_not_written_over() {
    let folder = tempdir().unwrap();
    let model = put(&folder, "model.glb", rig_io::mannequin_glb());
    let character = Character::open(&model, None).unwrap();
    let export = || rig_io::export(&character, &character.scene().clips[0], &model, &ExportOptions::default(), |_| ());
    assert_eq!(kept(export()), None);
    // A second would drop the first one's animation.
    assert_eq!(kept(export()), Some(Kept::Changed));
    assert_eq!(kept(character.save_map(&model, &[])), Some(Kept::Source));
}
