fn share(up, down) { up / (up + down) }
share(9)
