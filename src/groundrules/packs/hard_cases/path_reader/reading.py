"""From the text of a record to what it says of a path, leaving out names, initials, dates and clutter."""

from collections.abc import Sequence
from dataclasses import dataclass

from groundrules.packs.hard_cases.path_reader.components import AND_SO_ON, Chain, Mention, Reading
from groundrules.packs.hard_cases.path_reader.labels import pairings
from groundrules.packs.hard_cases.path_reader.lexicon import Lexicon
from groundrules.packs.hard_cases.path_reader.tokens import Kind, Token, joined


@dataclass(slots=True, eq=False)
class _Unit:
    """Tokens `first` to `last`, which may be a designator, with its level word if it has one."""

    first: int
    last: int
    mention: Mention


def read_text(lexicon: Lexicon, text: str) -> Reading:
    return _Record(lexicon, text).reading()


class _Record:
    def __init__(self, lexicon: Lexicon, text: str) -> None:
        self.lexicon, self.components = lexicon, lexicon.components
        self.most_digits = lexicon.policy["digits"]
        self.tokens = lexicon.tokens(text)
        self.has_capitals = text != text.lower()
        self.pairings = pairings(lexicon, self.tokens)
        self.terms = self.components.terms.keys() & [token.key for token in self.tokens]
        self.sure: list[Chain] = []
        self.doubtful: list[Chain] = []
        """What may as well be a name or clutter, and is kept only if it fits the rest."""
        self.unknown: list[str] = []

    def reading(self) -> Reading:
        runs = self.runs()
        if self.terms:
            used = {at for run in runs for unit in run for at in self.taken(unit)}
            used |= {pairing.last for pairing in self.pairings if not pairing.mention}
            self.terms &= {token.key for at, token in enumerate(self.tokens) if at not in used}
        for run in runs:
            if len(run) > 1:
                self.add_chain(run)
            else:
                self.add_single(run[0])
        if self.doubtful:
            possible = {chain for chain in set(self.doubtful) if self.admits(*self.sure, chain)}
            fitting = [chain for chain in self.doubtful if chain in possible]
            if fitting and self.admits(*self.sure, *fitting):
                self.sure += fitting
        return Reading(_in_order(self.sure), tuple(sorted(self.terms)), tuple(dict.fromkeys(self.unknown)))

    def admits(self, *chains: Chain) -> bool:
        return bool(self.components.ways(_in_order(chains), tuple(sorted(self.terms))))

    def taken(self, unit: _Unit) -> list[int]:
        """The designator of a unit is not also a term. Words beside it are: `3rd Marine Regiment`."""
        designator = unit.mention.designator
        return [at for at in (unit.first, unit.last) if self.tokens[at].key.startswith(designator)][:1]

    def units(self) -> list[_Unit]:
        units, at = [], 0
        for pairing in self.pairings:
            units += self.bare_units(at, pairing.first)
            if pairing.mention:
                units.append(_Unit(pairing.first, pairing.last, pairing.mention))
            at = pairing.last + 1
        return units + self.bare_units(at, len(self.tokens) - 1)

    def bare_units(self, start: int, end: int) -> list[_Unit]:
        units, tokens, lexicon = [], self.tokens, self.lexicon
        for at in range(start, end):
            token = tokens[at]
            if token.is_word and token.key not in self.components.holders:
                continue
            last = at
            levels: tuple[str, ...] = ()
            if token.is_number:
                before, after = tokens[at - 1], tokens[at + 1]
                if before.is_word and not token.gap and not self.may_precede(before):
                    continue  # `Deck5`
                if at + 1 < end and after.is_word and token.key not in self.terms:
                    levels = lexicon.implied.get(after.key, ()) if after.is_close else ()
                    if levels or not (after.gap or lexicon.has(after.key)):
                        last = at + 1
            units.append(_Unit(at, last, lexicon.mention(token.key, levels)))
        return units

    def may_precede(self, word: Token) -> bool:
        return word.key in self.lexicon.phrases or word.key in self.lexicon.implied

    def runs(self) -> list[list[_Unit]]:
        """Units that slashes or the like join. A term is a designator only where it has to be."""
        runs: list[list[_Unit]] = []
        for unit in self.units():
            if self.terms and self.is_term(unit) and not self.lexicon.has(self.tokens[unit.first].key):
                continue
            if runs and self.are_linked(runs[-1][-1], unit):
                runs[-1].append(unit)
            else:
                runs.append([unit])
        if not self.terms:
            return runs
        return [
            run for run in runs if len(run) > 1 or not self.is_term(run[0]) or self.tokens[run[0].first].is_cardinal
        ]

    def is_term(self, unit: _Unit) -> bool:
        return unit.first == unit.last and self.tokens[unit.first].key in self.terms

    def are_linked(self, left: _Unit, right: _Unit) -> bool:
        if left.last + 1 != right.first:
            return False
        before, token = self.tokens[left.last], self.tokens[right.first]
        if token.gap in (".", ":"):
            return before.is_cardinal or (token.is_cardinal and self.tokens[right.first + 1].gap == ".")
        return token.is_linked

    def add_single(self, unit: _Unit) -> None:
        token, is_known = self.tokens[unit.first], self.lexicon.has(*unit.mention)
        is_ordinal = token.is_ordinal and not token.is_spelt_out
        if unit.mention.levels or (is_ordinal and is_known):
            self.add_sure(self.unfused([unit]))
        elif token.is_ordinal and not is_known and token.key + AND_SO_ON in self.components.terms:
            self.terms.add(token.key + AND_SO_ON)
        elif is_ordinal and not self.tokens[unit.first - 1].text.islower():  # not `on the 25th`
            self.add_sure([unit])
        elif is_known:
            is_clutter = self.is_initial(unit.first) if token.is_letter else self.is_prose(unit.first)
            if not is_clutter:
                self.doubtful.append((unit.mention,))

    def add_chain(self, run: list[_Unit]) -> None:
        run = self.unfused(run)
        if self.is_something_else(run):
            self.add_sure([unit for unit in run if unit.mention.levels], is_chain=False)
        elif self.admits(_chain(run)) or not all(self.lexicon.has(*unit.mention) for unit in run):
            self.add_sure(run, is_chain=not all(unit.mention.levels for unit in run))
        else:
            self.add_disordered(run)

    def add_disordered(self, run: list[_Unit]) -> None:
        """A chain that fits no component. If it has several letters, one may be an initial or clutter."""
        letters = [unit for unit in run if unit.first == unit.last and self.tokens[unit.first].is_letter]
        suspects = dict.fromkeys(letters if len(letters) > 1 else ())
        cuts = [(run[1:], run[0]), (run[:-1], run[-1])]
        for shorter, dropped in cuts if self.tokens[run[0].first].gap == " " else reversed(cuts):
            if len(shorter) > 1 and dropped in suspects and self.admits(_chain(shorter)):
                self.add_sure(shorter)
                return
        self.add_sure([unit for unit in run if unit not in suspects], is_chain=False)
        self.doubtful += [(unit.mention,) for unit in suspects]

    def add_sure(self, run: list[_Unit], *, is_chain: bool = True) -> None:
        self.sure += [_chain(run)] if is_chain else [(unit.mention,) for unit in run]
        for unit in run:
            if not self.lexicon.has(*unit.mention):
                end = unit.last + 1
                if len(run) == 1 and self.tokens[end].is_letter and not self.tokens[end].gap:
                    end += 1
                self.unknown.append(joined(self.tokens[unit.first : end], "", Kind.WORD).text)

    def unfused(self, run: list[_Unit]) -> list[_Unit]:
        """`A2506INF` as `A/2/506INF`, if no component has a 2506 and there is one way to cut it that fits."""
        for at, unit in enumerate(run[:2]):
            if not (token := self.tokens[unit.first]).is_cardinal or self.lexicon.has(*unit.mention):
                continue
            (digits, levels), after = unit.mention, self.tokens[unit.first + 1]
            is_fused = (at > 0 and not token.gap) or (after.key in self.lexicon.implied and not after.gap)
            if is_fused and len(digits) <= self.most_digits["fused"]:
                halves = [(Mention(digits[:cut]), Mention(digits[cut:], levels)) for cut in range(1, len(digits))]
                cuts = [
                    [*run[:at], *(_Unit(unit.first, unit.last, half) for half in two), *run[at + 1 :]] for two in halves
                ]
                if len(fitting := [cut for cut in cuts if self.admits(_chain(cut))]) == 1:
                    return fitting[0]
        return run

    def is_something_else(self, run: list[_Unit]) -> bool:
        bare = [self.tokens[unit.first] for unit in run if not unit.mention.levels]
        unknown = [token for token in bare if not self.lexicon.has(token.key)]
        is_figures = len(bare) == len(run) and all(token.is_cardinal for token in bare)
        if is_figures and len(run) == 2 and bare[1].gap in (".", ":"):
            return True  # `1.5`, `3:16`
        if not unknown:
            return False
        longest = max(len(token.key) for token in unknown)
        if is_figures and (len(run) > 2 or longest > self.most_digits["short"]):
            return True  # `3/1/44`, `3/1944`
        if len(unknown) == len(run) or longest > self.most_digits["chained"]:
            return True  # `36-123456`
        is_slashed = "/" in self.tokens[run[1].first].gap
        if any(token.is_letter for token in unknown):
            return len(run) == 2 or not is_slashed  # `W/A`, `S02-18`
        return len(run) == 2 and not is_slashed  # `B-17`

    def is_initial(self, at: int) -> bool:
        """A letter is one if it is small or has a full stop, or if what may be a name stands on either side."""
        is_marked = self.tokens[at].text.islower() or self.tokens[at + 1].gap.startswith(".")
        return is_marked or any(self.may_be_name(at, step) for step in (-1, 1))

    def may_be_name(self, at: int, step: int) -> bool:
        lexicon = self.lexicon
        for other in (at + step, at + 2 * step, at + 3 * step):
            token = self.tokens[other]
            if token.is_end:
                return False
            if not token.is_letter:
                is_meant = token.key in lexicon.level_words or token.key in lexicon.implied or token.key in self.terms
                return token.is_word and not (is_meant or lexicon.has(token.key))
        return True

    def is_prose(self, at: int) -> bool:
        """`wounded 2 times`, `copy 2`, `It was red`, `first seen`, `John Smith III`, the `1.` of a list."""
        before, token, after = self.tokens[at - 1], self.tokens[at], self.tokens[at + 1]
        is_in_a_sentence = self.has_capitals and before.text.islower() and before.key not in self.lexicon.phrases
        if is_in_a_sentence and not before.is_number and token.is_close and token.text == token.text.lower():
            return True
        if token.is_word:
            return False
        counts = after.is_word and after.gap == " " and after.key not in self.lexicon.phrases
        is_item = at == 0 and (after.gap[:1] in (".", ")") or "#" in token.gap) and not after.is_end
        is_spelt_number = token.is_cardinal and token.is_spelt_out
        return (counts and (after.text.islower() or token.is_spelt_out)) or is_item or is_spelt_number


def _chain(run: list[_Unit]) -> Chain:
    return tuple([unit.mention for unit in run])


def _in_order(chains: Sequence[Chain]) -> tuple[Chain, ...]:
    """A designator that comes twice with its level word is one. Two that are bare may be at two levels."""
    if len(chains) < 2:
        return tuple(chains)
    labelled = {chain for chain in chains if chain[0].levels}
    return tuple(sorted([*labelled, *(chain for chain in chains if not chain[0].levels)]))
