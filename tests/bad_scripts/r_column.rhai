let t = table(#{ x: [1] });
t$x
