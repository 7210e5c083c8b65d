//! What we lack spoils only the kernels that need it.

use crate::compile;

#[test]
fn a_refusal_follows_names_and_calls() {
    let text = "// options: -cl-std=CL2.0
        typedef struct Work Work;
        struct Work { queue_t queue; int n; };
        typedef int (^Step)(int);
        int later(void);
        int sound(void) { return 1; }
        int between(void) { return later(); }
        kernel void by_call(global int *x) { *x = between(); }
        kernel void by_tag(global int *x) { *x = sizeof(struct Work); }
        kernel void by_unparsed_name(global int *x) { Step step; }
        kernel void by_parameter(read_only pipe int in) {}
        kernel void with_its_own_names(global int *x) { typedef int Step; Step later = sound(); *x = later; }
        int later(void) { return amd_bfe(1, CLK_UNKNOWN); }";
    let module = compile(text, 64).module.unwrap();
    let mut refused: Vec<_> =
        module.refused.iter().map(|it| (&*it.kernel, &*it.error.message)).collect();
    refused.sort();
    let causes = [
        ("by_call", "amd_bfe"),
        ("by_parameter", "pipes"),
        ("by_tag", "queue_t"),
        ("by_unparsed_name", "blocks"),
    ];
    assert_eq!(refused.len(), causes.len(), "{refused:?}");
    for ((kernel, message), (wanted, cause)) in refused.into_iter().zip(causes) {
        assert!(kernel == wanted && message.contains(cause), "{kernel}: {message}");
    }
    assert!(module.kernel("by_call").is_some() && module.kernel("by_parameter").is_none());
    assert_eq!(module.check_supported("with_its_own_names"), Ok(()));
}

#[test]
fn a_struct_that_lost_a_member_has_no_size() {
    let text = "typedef struct work Work; struct work { queue_t queue; int n; };
        kernel void k(global int *x) { *x = sizeof(Work); }";
    assert!(compile(text, 64).module.is_none());
}
