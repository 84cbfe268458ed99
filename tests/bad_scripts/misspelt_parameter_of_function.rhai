fn share(up, down) {
    up / (up + dwon)
}
share(9, 1)
