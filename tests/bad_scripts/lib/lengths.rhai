fn typical(xs) {
    median(xs)
}
