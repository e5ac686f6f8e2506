// printf is built in.
#define EOF (-1)
