let longest = infinity;
