// memcpy and memset are built in.
