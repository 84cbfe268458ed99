let t = table(#{ x: [1] });
t.y = 2;
