let lab = #{ nodes: 60 };
lab.nodse
