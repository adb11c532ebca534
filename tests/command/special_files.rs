//! Links, pipes and odd names among the inputs.

use crate::{Folder, SHADER, WRONG};

#[test]
fn a_search_follows_links_and_passes_over_pipes() {
    let folder = Folder::with(&[("s/a.wgsl", SHADER), ("elsewhere/b.wgsl", WRONG)]);
    let links = "ln -s ../elsewhere s/linked; ln -s . s/again; ln -s absent s/notes";
    let ran = folder.shell(&format!("{links}; mkfifo s/pipe.wgsl; smalt check s"));
    assert!(ran.stderr.contains("s/linked/b.wgsl:2:19"), "{}", ran.stderr);
    ran.assert_fails(1, "checked 2 files: 1 error");
    let ran = folder.shell("ln -s absent s/broken.wgsl; smalt check s");
    ran.assert_fails(2, "cannot read s/broken.wgsl");
}

#[test]
fn control_characters_in_a_name_are_escaped() {
    let name = "a\u{1b}]0;T\u{7}\nb.wgsl";
    let escaped = r"a\u{1b}]0;T\u{7}\nb.wgsl";
    let folder = Folder::with(&[(name, WRONG)]);
    for flags in ["--message-format human", "--message-format short", "--timings"] {
        folder.run(&format!("{name} {flags}")).assert_fails(1, &format!("{escaped}:2:19"));
    }
    let ran = folder.run(&format!("check no{name} --message-format short"));
    assert_eq!(ran.stderr.lines().count(), 2, "{}", ran.stderr);
    ran.assert_fails(2, &format!("cannot read no{escaped}"));

    let json = folder.run(&format!("check {name} --message-format json")).stdout;
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&json).unwrap()["file"], name);
}
