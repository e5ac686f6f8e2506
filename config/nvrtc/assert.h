// assert is built in.
