//! What an autosave keeps.

use pose_keyframer::internal::{Autosave, Edit};

use super::bench::Bench;

#[test]
fn the_latest_work_is_kept_until_it_is_cleared() {
    let folder = tempfile::tempdir().unwrap();
    let (mut bench, [mut tidy, mut crashed]) =
        (Bench::waving(), [(); 2].map(|()| Autosave::new(folder.path().join("new"))));
    for looping in [false, true] {
        bench.edit(Edit::Loop(looping));
        for autosave in [&mut tidy, &mut crashed] {
            assert!(autosave.keep(&bench.project, None).unwrap());
            autosave.wait().unwrap();
        }
    }
    tidy.clear().unwrap();
    drop(crashed);
    let [recovery] = <[_; 1]>::try_from(tidy.abandoned()).unwrap();
    assert_eq!((recovery.open().unwrap(), recovery.origin()), (bench.project, None));
}

#[test]
fn an_autosave_that_cannot_write_says_so() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let error = Autosave::new(file.path()).keep(&Bench::new().project, None).unwrap_err();
    assert!(error.to_string().contains("cannot write it"));
}
