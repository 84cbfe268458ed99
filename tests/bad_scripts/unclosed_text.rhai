print("done);
