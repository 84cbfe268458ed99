let limit = hours(6);
fn is_short(x) { x < limit }
is_short(60)
