CFLAGS = -DSCALE=1

other:
	false

triad: obj/triad.o
	$(CC) $(LDFLAGS) -o $@ $^ $(LDLIBS)

obj/triad.o: triad.c
	$(CC) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<
