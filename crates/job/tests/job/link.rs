use clport_job::{Bundle, link};
use clport_source::Code;

fn bundle() -> Bundle {
    let files = [("../a.h".into(), vec![0, 255]), ("empty".into(), vec![])].into();
    Bundle { name: "é.toml".into(), text: "title = 'a'".into(), files }
}

#[test]
fn a_link_survives_being_mailed() {
    let fragment = link::encode(&bundle()).unwrap();
    let (start, end) = fragment.split_at(20);
    for link in [fragment.clone(), format!("http://a/b#{start}\r\n {end}).")] {
        assert_eq!(link::decode(&link), Ok(bundle()));
    }
}

#[test]
fn no_damage_gives_another_job() {
    let fragment = link::encode(&bundle()).unwrap();
    for at in 0..fragment.len() {
        assert!(link::decode(&fragment[..at]).is_err());
        let changed = format!("{}A{}", &fragment[..at], &fragment[at + 1..]);
        assert!(link::decode(&changed).ok().is_none_or(|it| it == bundle()));
    }
    assert!(link::decode("#v2.AAAA").unwrap_err().message.contains("version 2"));
}

#[test]
fn a_link_may_not_inflate_without_end() {
    use base64::Engine;
    let bomb = miniz_oxide::deflate::compress_to_vec_zlib(&vec![0; 33 << 20], 1);
    let link = format!("v1.{}", base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(bomb));
    assert_eq!(link::decode(&link).unwrap_err().code, Code::Limit);
}
