use crate::*;
use clport_document::draft::Record;

#[test]
fn a_draft_of_version_1_opens_whole() {
    let json = include_str!("../../../../tests/browser/samples/draft-v1.json");
    let (document, lost) = Record::parse(json).unwrap().open(Default::default());
    assert_eq!((bytes(&document, "out"), lost), (42i32.to_le_bytes().into(), vec![]));
}

#[test]
fn a_file_that_the_browser_cleared_away_is_named() {
    let json = Record::new(&example("transpose"), 0).json();
    let (document, lost) = Record::parse(&json).unwrap().open(Default::default());
    assert_eq!([lost, document.missing_files()], [["balloon.png"]; 2]);
}
