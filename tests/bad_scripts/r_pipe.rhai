let t = table(#{ x: [1] });
t |> head(1)
