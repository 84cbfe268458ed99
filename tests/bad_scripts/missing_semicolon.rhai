let up = 9
let down = 1;
