fn check(name, value, low, high) {
    if !(low <= value && value <= high) { throw `${name} is ${value}, outside ${low} to ${high}` }
    print(`${name}: ${format_number(value)}`);
}

fn near(name, value, expected, tolerance) {
    check(name, value, expected - tolerance, expected + tolerance);
}
