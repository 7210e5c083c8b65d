//! What a parameter's name says about its value.

/// What a parameter probably stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    /// The size of the data in this dimension.
    Side(usize),
    /// How many elements there are.
    Count,
    /// The width of a work-group.
    Group,
    /// Where to begin, or a lower bound.
    Start,
    /// An upper bound.
    End,
    /// The length of a filter or a pattern.
    Window,
    /// How many bins a histogram has.
    Bins,
    /// Some small number that is no size of the data.
    Small,
    /// The name says nothing.
    Unknown,
}

/// The first row that has one of a name's words decides.
const WORDS: [(Role, &str); 10] = [
    (Role::Small, "iter iters iterations steps passes rounds radius channels bits"),
    (Role::Window, "mask filter kernel window pattern taps"),
    (Role::Bins, "bins buckets"),
    (Role::Group, "block blocksize tile tilesize local group wg"),
    (Role::Start, "offset off start begin first base min mini low lo"),
    (Role::Side(0), "width w cols ncols columns nx sizex stride pitch ld lda ldb ldc"),
    (Role::Side(1), "height h rows nrows ny sizey"),
    (Role::Side(2), "depth nz sizez"),
    (Role::Count, "n m k num number len length count size dim dims total elements numel items"),
    (Role::End, "end max maxi high hi"),
];

impl Role {
    pub fn of(name: &str) -> Role {
        let words = words(name);
        let has = |known: &str| words.iter().any(|word| word == known);
        let row = WORDS.iter().find(|(_, list)| list.split(' ').any(has));
        match (
            row.map_or(Role::Unknown, |&(role, _)| role),
            ["x", "y", "z"].into_iter().position(has),
        ) {
            (Role::Count, Some(dimension)) => Role::Side(dimension),
            (role, _) => role,
        }
    }
}

/// Whether a buffer of this name holds places in another, such as where each row starts.
pub(super) fn names_places(name: &str) -> bool {
    let known = "ptr ptrs rowptr indptr offset offsets start starts perm permutation order";
    words(name).iter().any(|word| known.split(' ').any(|it| it == word))
}

/// Whether it names a distance, which need not be a size of the data.
pub(super) fn names_a_step(name: &str) -> bool {
    words(name).iter().any(|word| word == "stride")
}

/// `imageWidth`, `image_width` and `IMAGE_WIDTH2` all give `image` and `width`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (letter, before) in name.chars().zip(std::iter::once(' ').chain(name.chars())) {
        if letter.is_uppercase() && before.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::Role;

    #[test]
    fn reads_names_in_any_style() {
        for name in ["n", "N", "numElements", "vector_size"] {
            assert_eq!(Role::of(name), Role::Count, "{name}");
        }
        assert_eq!(Role::of("iImageWidth"), Role::Side(0));
        assert_eq!(Role::of("num_rows"), Role::Side(1));
        assert_eq!(Role::of("sizeZ"), Role::Side(2));
        assert_eq!(Role::of("filter_width"), Role::Window);
    }
}
