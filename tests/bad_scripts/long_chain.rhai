fn a() { sqrt(-1) }
fn b() { a() }
fn c() { b() }
fn d() { c() }
fn e() { d() }
fn f() { e() }
fn g() { f() }
g()
