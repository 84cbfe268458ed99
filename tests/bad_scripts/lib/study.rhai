import "lengths" as lengths;

fn describe(xs) {
    show(lengths::typical(xs));
}
