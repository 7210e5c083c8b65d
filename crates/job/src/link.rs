//! Share links: a whole job in a URL's fragment.
//!
//! Version 1 is `v1.` and then, in URL-safe base64, a zlib stream of fields, each a 32-bit
//! little-endian length and that many bytes: the job's name, its text, then each file's path and
//! content. zlib's checksum shows damage.

use crate::files::{file_name, normalize};
use crate::{Bundle, limits};
use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use clport_source::{Code, Diagnostic};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

const VERSION: u32 = 1;

/// The fragment, without its `#`.
pub fn encode(bundle: &Bundle) -> Result<String, Diagnostic> {
    let files = bundle.files.iter().flat_map(|(path, bytes)| [path.as_bytes(), bytes]);
    let mut packed = Vec::new();
    for field in [bundle.name.as_bytes(), bundle.text.as_bytes()].into_iter().chain(files) {
        packed.extend((field.len() as u32).to_le_bytes());
        packed.extend(field);
    }
    let check = |size: usize, unit, limit| {
        limits::check("the link", size as u64, unit, limit).map_err(|e| too_large(e, bundle))
    };
    check(packed.len(), "bytes before compression", limits::LINK_INFLATED_BYTES)?;
    let fragment = format!("v{VERSION}.{}", BASE64.encode(compress_to_vec_zlib(&packed, 9)));
    check(fragment.len(), "characters", limits::LINK_CHARACTERS)?;
    Ok(fragment)
}

fn too_large(error: Diagnostic, bundle: &Bundle) -> Diagnostic {
    let files = bundle.files.iter().map(|(path, bytes)| (bytes.len(), path));
    let (_, largest) = files.fold((bundle.text.len(), &bundle.name), Ord::max);
    error.hint(format!(
        "the largest part is `{largest}`: use less data, or `random` or `range`, or send the files"
    ))
}

/// Reads a whole link, or its fragment. Line breaks that a mail program added do no harm.
pub fn decode(link: &str) -> Result<Bundle, Diagnostic> {
    let fragment = link.split_once('#').map_or(link, |(_, fragment)| fragment);
    let fragment: String = fragment.split_whitespace().collect();
    limits::check("the link", fragment.len() as u64, "characters", limits::LINK_CHARACTERS)?;
    let parts = fragment.strip_prefix('v').and_then(|rest| rest.split_once('.'));
    let Some((Ok(version), payload)) = parts.map(|(number, rest)| (number.parse::<u32>(), rest))
    else {
        return Err(damaged("it holds no job after its `#`"));
    };
    if version != VERSION {
        let message = format!("this link is in version {version} of the format");
        let hint = format!("this clport reads version {VERSION}: use a newer one");
        return Err(Diagnostic::error(Code::Job, message).hint(hint));
    }
    let cut = || damaged("it was cut short or changed");
    let payload = payload.trim_end_matches(['.', ',', ')', '>', '=']);
    let compressed = BASE64.decode(payload).map_err(|_| cut())?;
    let limit = limits::LINK_INFLATED_BYTES;
    match decompress_to_vec_zlib_with_limit(&compressed, limit as usize) {
        Ok(packed) => unpack(&packed).ok_or_else(cut),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => {
            let message = format!("the link inflates to more than the limit, {} MiB", limit >> 20);
            Err(Diagnostic::error(Code::Limit, message))
        }
        Err(_) => Err(cut()),
    }
}

fn unpack(mut packed: &[u8]) -> Option<Bundle> {
    let text = |bytes| std::str::from_utf8(bytes).ok();
    let name = file_name(text(field(&mut packed)?)?).into();
    let mut bundle = Bundle { name, text: text(field(&mut packed)?)?.into(), ..Bundle::default() };
    while !packed.is_empty() {
        let path = normalize(text(field(&mut packed)?)?);
        bundle.files.insert(path, field(&mut packed)?.into());
    }
    Some(bundle)
}

fn field<'a>(packed: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (length, rest) = packed.split_first_chunk()?;
    let (field, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    *packed = rest;
    Some(field)
}

fn damaged(why: &str) -> Diagnostic {
    Diagnostic::error(Code::Job, format!("the link is damaged: {why}"))
        .hint("copy it again, to its very end; some chat programs shorten long links")
}
