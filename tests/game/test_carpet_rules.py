from dataclasses import replace

import pytest

from game import IllegalMoveError, RuleError
from game.carpet import Give, Lamp, Landing, Rescue, Seat, Wish, apply, legal_moves, start
from game.carpet.deal import deal, deck, equal_hand_sizes
from game.carpet.moves import FixGenie, FixHand, FixSeat, FixWishes
from game.engine import Leave, Skip


def table(*hands, **changes):
    return replace(start("ABCD"[: len(hands)], hands), **changes)


def play(state, *moves):
    for move in moves:
        state, _ = apply(state, move)
    return state


def fly(state, left, right):
    return play(state, Lamp("carpet"), Landing(left, right))


class TestSetUp:
    def test_everyone_starts_on_foot_with_three_wishes_and_the_genie_in_the_middle(self):
        state = table([4, 1], [2])
        assert (state.turn, state.awaiting, state.genie) == (0, "lamp", None)
        assert (state.hands, state.wishes, state.seats) == (((1, 4), (2,)), (3, 3), (None, None))

    def test_the_deck_has_two_cards_for_each_scene(self):
        assert deck() == sorted(list(range(1, 9)) * 2)
        assert deck(without=[3, 3, 8]).count(3) == 0

    @pytest.mark.parametrize(("players", "sizes"), [(2, [4, 5, 6, 7, 8]), (3, [4, 5]), (4, [4])])
    def test_smaller_tables_may_deal_larger_hands(self, players, sizes):
        assert list(equal_hand_sizes(players, 16)) == sizes

    def test_extra_cards_stay_out_of_play(self):
        assert deal([8, 1, 5, 2, 7], [2, 2]) == [[1, 8], [2, 5]]

    @pytest.mark.parametrize(
        ("hands", "complaint"),
        [([[1]], "2 to 4"), ([[1, 1], [1]], "only two"), ([[9], [1]], "no card 9")],
    )
    def test_an_impossible_deal_is_refused(self, hands, complaint):
        with pytest.raises(RuleError, match=complaint):
            table(*hands)


class TestGive:
    def test_any_card_goes_to_any_other_player_and_the_turn_ends(self):
        state = play(table([1, 2], [3], [4]), Lamp("give"), Give(2, to=2))
        assert (state.hands, state.turn) == (((1,), (3,), (2, 4)), 1)

    def test_two_copies_and_one_opponent_leave_nothing_to_choose(self):
        assert play(table([5, 5], []), Lamp("give")).hands == ((5,), (5,))

    def test_one_card_still_needs_a_recipient(self):
        state = play(table([5], [1], [2]), Lamp("give"))
        assert legal_moves(state) == [Give(5, 1), Give(5, 2)]

    def test_with_no_card_nothing_happens(self):
        state = play(table([], [1]), Lamp("give"))
        assert (state.hands, state.turn) == (((), (1,)), 1)

    @pytest.mark.parametrize("move", [Give(1, 0), Give(7, 1), Lamp("genie")])
    def test_a_refusal_says_what_was_expected(self, move):
        with pytest.raises(IllegalMoveError, match=r"awaits 'give'.*Give\(card=1, to=1\)"):
            play(table([1, 2], [3]), Lamp("give"), move)


class TestGenieAndWishes:
    @pytest.mark.parametrize("holder", [None, 0, 1])
    def test_the_genie_comes_from_wherever_it_is(self, holder):
        state = play(table([1], [2], genie=holder), Lamp("genie"))
        assert (state.genie, state.turn) == (0, 1)

    def test_the_token_turns_before_the_wish_is_chosen(self):
        state = play(table([1], [2]), Lamp("wish"))
        assert (state.wishes, legal_moves(state)) == ((2, 3), [Wish(1), Wish("genie")])

    def test_a_wish_plays_any_card_and_its_rider_stays_aboard(self):
        state = play(table([1, 6], [2], seats=("left", None)), Lamp("wish"), Wish(6))
        assert (state.hands[0], state.seats[0], state.turn) == ((1,), "left", 1)

    def test_a_wish_may_take_the_genie_instead(self):
        assert play(table([1], [2], genie=1), Lamp("wish"), Wish("genie")).genie == 0

    def test_the_holder_cannot_wish_for_the_genie(self):
        assert legal_moves(play(table([1, 2], [3], genie=0), Lamp("wish"))) == [Wish(1), Wish(2)]

    def test_a_fourth_wish_does_nothing(self):
        before = table([1], [2], wishes=(0, 3))
        assert play(before, Lamp("wish")) == replace(before, turn=1)


class TestCarpet:
    def test_boarding_ends_the_turn_even_with_an_empty_hand(self):
        state = play(table([], [2]), Lamp("carpet"), Seat("right"))
        assert (state.seats, state.turn) == (("right", None), 1)

    def test_a_full_side_leaves_only_the_other(self):
        state = play(table([1], [2], [3], seats=(None, "left", "left")), Lamp("carpet"))
        assert state.seats[0] == "right"

    def test_a_rider_must_fly_and_cannot_change_seats(self):
        with pytest.raises(IllegalMoveError, match="awaits 'landing'"):
            play(table([1], [2], seats=("left", None)), Lamp("carpet"), Seat("right"))

    def test_a_match_plays_one_copy_and_the_rider_gets_off(self):
        state = fly(table([3, 3], [2], seats=("left", None)), (3,), (3,))
        assert (state.hands[0], state.seats[0], state.turn) == ((3,), None, 1)

    def test_after_getting_off_a_carpet_space_means_boarding_again(self):
        state = fly(table([3, 4], [2], seats=("left", None)), (3,), (3,))
        assert play(state, Lamp("genie"), Lamp("carpet")).awaiting == "seat"

    def test_without_a_match_the_rider_stays_aboard(self):
        state = fly(table([3], [5], seats=("left", None)), (5,), (5,))
        assert (state.hands, state.seats[0], state.turn) == (((3,), (5,)), "left", 1)

    def test_every_rider_plays_by_the_tassel_on_their_own_side(self):
        state = fly(table([3, 4], [3, 4], [1], seats=("left", "right", "left")), (3,), (4,))
        assert state.hands == ((4,), (3,), (1,))

    def test_on_a_line_riders_choose_clockwise_while_the_turn_stays(self):
        riders = table([8, 1], [2], [1, 8], seats=("left", "right", "left"), turn=1)
        state = fly(riders, (8, 1), (1,))
        assert (state.turn, state.chooser, state.awaiting) == (1, 2, "rescue")
        state = play(state, Rescue(8), Rescue(1))
        assert (state.hands, state.turn) == (((8,), (2,), (1,)), 2)

    def test_one_match_on_a_line_needs_no_choice(self):
        assert fly(table([4, 7], [2], seats=("left", None)), (3, 4), (4,)).hands[0] == (7,)

    @pytest.mark.parametrize("left", [(), (9,), (3, 3), (1, 2, 3)])
    def test_an_impossible_landing_is_refused(self, left):
        with pytest.raises(IllegalMoveError, match="one scene"):
            fly(table([1], [2], seats=("left", None)), left, (1,))


class TestWinning:
    def test_an_empty_hand_needs_the_genie(self):
        state = play(table([1], [2]), Lamp("give"))
        assert state.winner is None
        assert play(state, Lamp("genie"), Lamp("genie")).winner == 0

    @pytest.mark.parametrize("space", ["give", "wish"])
    def test_the_holder_wins_with_the_last_card(self, space):
        state = play(table([1], [2], genie=0), Lamp(space))
        assert (state.winner, state.turn, state.awaiting) == (0, 0, "nothing")

    def test_a_passenger_wins_gets_off_and_later_riders_do_not_play(self):
        state = fly(table([1], [5], [5], seats=("left", "left", "right"), genie=1), (5,), (5,))
        assert (state.winner, state.turn) == (1, 0)
        assert (state.hands[2], state.seats) == ((5,), ("left", None, "right"))

    def test_nothing_follows_a_win(self):
        with pytest.raises(IllegalMoveError, match="has won"):
            play(table([], [2]), Lamp("genie"), Lamp("genie"))


class TestCorrections:
    def test_a_leaver_frees_cards_seat_and_genie_and_is_passed_over(self):
        state = play(table([1], [2], [3], seats=(None, "left", None), genie=1), Leave(1), Skip())
        assert (state.hands[1], state.seats[1], state.genie, state.turn) == ((), None, None, 2)

    def test_the_last_player_left_wins(self):
        assert play(table([1], [2]), Leave(0)).winner == 1

    def test_passengers_still_choose_when_the_pilot_leaves(self):
        state = fly(table([1, 2], [1, 2], [3], seats=("left", "left", None)), (1, 2), (2,))
        assert play(state, Leave(0), Rescue(2)).hands[1] == (1,)

    def test_a_fix_can_settle_the_choice_in_hand(self):
        state = play(table([1, 2], [3]), Lamp("give"), FixHand(0, (2,)))
        assert (state.hands, state.turn) == (((), (2, 3)), 1)

    def test_a_fix_can_win(self):
        assert play(table([], [3]), FixGenie(0)).winner == 0

    @pytest.mark.parametrize(
        "fix", [FixHand(0, (3, 3)), FixSeat(0, "left"), FixWishes(0, 4), FixGenie(7)]
    )
    def test_a_fix_cannot_make_an_impossible_table(self, fix):
        with pytest.raises(RuleError):
            play(table([1], [2], [3], seats=(None, "left", "left")), fix)
