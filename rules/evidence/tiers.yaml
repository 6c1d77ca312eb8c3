# How much is missed or mistaken, from the easiest cases to the hardest.
1: {gaps: 0, misses: 0, stealth: 0, glimpses: 0.3, mistakes: {glimpse: 0.2}, stories: false}
2: {gaps: 0.1, misses: 0.4, stealth: 0.4, glimpses: 0.4, mistakes: {glimpse: 0.3}, stories: false}
3: {gaps: 0.2, misses: 0.5, stealth: 0.5, glimpses: 0.5, mistakes: {glimpse: 0.4}, stories: true}
4: {gaps: 0.25, misses: 0.6, stealth: 0.5, glimpses: 0.6, mistakes: {glimpse: 0.5, next_room: 0.02}, stories: true}
