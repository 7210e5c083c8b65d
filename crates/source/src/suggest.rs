/// The candidate that `word` is most likely a misspelling, or the beginning, of.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing two words takes the product of their lengths.
    const LONGEST: usize = 100;
    if word.len() > LONGEST {
        return None;
    }
    let lower = word.to_lowercase();
    let allowed = word.len().div_ceil(3);
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let cut_short = word.len() * 2 >= candidate.len().max(8) && candidate.starts_with(&lower);
        let edits = strsim::osa_distance(&lower, &candidate);
        if cut_short { edits.min(1) } else { edits }
    };
    candidates
        .into_iter()
        .filter(|candidate| candidate.len() <= 2 * LONGEST)
        .map(|candidate| (distance(candidate), candidate))
        .filter(|&(edits, candidate)| edits <= allowed && edits < word.len() && candidate != word)
        .min()
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::closest;

    #[test]
    fn finds_misspelt_and_shortened_names() {
        let fences = ["CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE"];
        assert_eq!(closest("CLK_GLOBAL_MEM", fences), Some("CLK_GLOBAL_MEM_FENCE"));
        assert_eq!(closest("gloabl", ["local", "global"]), Some("global"));
        assert_eq!(closest("x", ["y", "width"]), None);
    }
}
