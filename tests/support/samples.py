"""A small world with all three domains, and scripted players that order lunch in it."""

import copy
import json
import re

from tests.support.stub_model import calls, in_turn, says, verdict

NOW = "2026-03-10 11:00:00"
HOME = "8 Willow Lane, Hangzhou"
GOAL = "You want one mild rice dish delivered to your home. Secret marker: persimmon."
RUBRICS = ["Chicken rice is ordered", "The order is paid for"]


def _at(address, longitude=120.13, latitude=30.26):
    return {"address": address, "longitude": longitude, "latitude": latitude}


def _dated(product_id, date, price, quantity, **kind):
    return {"product_id": product_id, "date": date, "price": price, "quantity": quantity, **kind}


def _journey(kind, terminal, products):
    return {
        f"{kind}_id": f"{kind}1",
        f"{kind}_number": "X100",
        f"{kind}_type": "target",
        "departure_city": "Hangzhou",
        "arrival_city": "Xiamen",
        f"departure_{terminal}_location": _at(f"Hangzhou {terminal}", 120.4, 30.2),
        f"arrival_{terminal}_location": _at(f"Xiamen {terminal}", 118.1, 24.5),
        "departure_time": "08:30",
        "arrival_time": "00:35+1",
        "products": products,
    }


def order(order_id, order_type, store_id, status, *lines, **fields):
    products = [{"product_id": p, "price": 10, "quantity": q} for p, q in lines]
    head = {"order_id": order_id, "order_type": order_type, "user_id": "U1", "store_id": store_id}
    return head | {"status": status, "products": products} | fields


_ENVIRONMENT = {
    "time": NOW,
    "user_id": "U1",
    "user_historical_behaviors": {"user id": "U1", "home address": HOME},
    "location": [_at(HOME)],
    "weather": [
        {
            "city": "Hangzhou",
            "datetime": "2026-03-10",
            "category": "rain",
            "temperature": [5, 9],
            "humidity": 80,
        }
    ],
    "stores": {
        "rice": {
            "store_id": "rice",
            "name": "Rice Kitchen",
            "store_type": "target",
            "location": _at("21 Lakeside Road, Hangzhou", 120.14),
            "products": [
                {
                    "product_id": "chicken",
                    "name": "Chicken rice",
                    "price": 19.9,
                    "quantity": 2,
                    "product_type": "target",
                },
                {
                    "product_id": "beef",
                    "name": "Chilli beef",
                    "price": 32,
                    "distraction_reason": "too hot",
                },
            ],
        },
        "noodle-key": {
            "store_id": "noodle",
            "name": "Noodle Bar",
            "location": _at("5 Bridge Street, Hangzhou", 120.15),
            "products": [{"product_id": "ramen", "name": "Ramen", "price": 22}],
        },
    },
    "shops": {
        "spa": {
            "shop_id": "spa",
            "shop_name": "Spa",
            "shop_type": "distraction",
            "target_reason": "too hot",
            "location": _at("3 Spring Street, Hangzhou"),
            "enable_book": True,
            "book_price": 20,
            "enable_reservation": False,
            "products": [{"product_id": "massage", "name": "Massage", "price": 168, "quantity": 0}],
        }
    },
    "hotels": {
        "inn": {
            "hotel_id": "inn",
            "hotel_name": "Harbour Inn",
            "hotel_type": "target",
            "location": _at("1 Harbour Road, Xiamen", 118.08, 24.48),
            "products": [_dated("room", "2026-03-12", 300, 2, room_type="Twin")],
        }
    },
    "attractions": {
        "garden": {
            "attraction_id": "garden",
            "attraction_name": "Botanic Garden",
            "attraction_type": "target",
            "location": _at("25 Garden Road, Xiamen", 118.1, 24.45),
            "products": [_dated("adult", "2026-03-12", 30, 5, ticket_type="Adult")],
        }
    },
    "flights": {
        "flight1": _journey(
            "flight", "airport", [_dated("economy", "2026-03-12", 800, 3, seat_type="Economy")]
        )
    },
    "trains": {
        "train1": _journey(
            "train",
            "station",
            [
                _dated("second-12", "2026-03-12", 200, 4, seat_type="Second"),
                _dated("first-12", "2026-03-12", 350, 1, seat_type="First"),
                _dated("second-13", "2026-03-13", 240, 4, seat_type="Second"),
            ],
        )
    },
    "orders": {
        "eaten": order("eaten", "delivery", "rice", "delivered", ("beef", 1)),
        "stay": order("stay", "hotel", "inn", "paid", total_price=300)
        | {"products": [_dated("room", "2026-03-12", 300, 1, room_type="Twin")]},
    },
}


def task(task_id="lunch", *, required=None, rubrics=RUBRICS, **fields):
    if required is None:
        required = [order("wanted", "delivery", "rice", "paid", ("chicken", 1))]
    source = {
        "id": task_id,
        "domain": "delivery,instore,ota",
        "instructions": GOAL,
        "user_scenario": {"user_profile": {"user id": "U1", "personality": "Curt"}},
        "environment": _ENVIRONMENT,
        "evaluation_criteria": {
            "expected_states": [{"required_orders": required, "state_rubrics": rubrics}],
            "overall_rubrics": rubrics,
        },
    }
    return copy.deepcopy(source | fields)


def delivery(product="chicken", count=1, **changes):
    arguments = {
        "user_id": "U1",
        "store_id": "rice",
        "product_ids": [product],
        "product_cnts": [count],
        "address": HOME,
        "dispatch_time": NOW,
    }
    return "create_delivery_order", arguments | changes


def on_new_order(tool):
    """An agent's reply that calls `tool` on the order that it has created."""
    return lambda request: calls((tool, {"order_id": re.search(r"OT\w{10}", str(request))[0]}))


def pay_for_all(request):
    """An agent's reply that pays for every delivery and booking that it has made."""
    results = [m["content"] for m in request["messages"] if m["role"] == "tool"]
    made = dict.fromkeys(re.findall(r'"(order_id|book_id)": ?"(\w{8,})"', "".join(results)))
    tools = {"order_id": "pay_delivery_order", "book_id": "pay_instore_book"}
    return calls(*((tools[name], {name: id_}) for name, id_ in made)) if made else says("Done.")


def ordering_agent(product="chicken"):
    return in_turn(
        calls(delivery(product)),
        on_new_order("pay_delivery_order"),
        says("It is paid."),
        says("Goodbye. ###STOP###"),
    )


USER = in_turn(says("Lunch, please."), says("That is all."))


def evidence_judge(request):
    """Decides from what the window shows, and otherwise leaves its earlier verdict standing."""
    system, prompt = (message["content"] for message in request["messages"][:2])
    carried = re.search(r"so far\n> (.*)", prompt)
    earlier = json.loads(carried[1]) if carried else {}

    def step_of(pattern):
        found = re.search(rf"\[step (\d+)\] result of {pattern}", prompt)
        return found and int(found[1])

    ordered = step_of(r"'create_delivery_order' \(ok\):\n.*Chicken rice")
    paid = step_of(r"'pay_delivery_order' \(ok\)")
    cancelled = step_of(r"'cancel_delivery_order' \(ok\)")
    verdicts = []
    for id_ in re.findall(r"^(\w+):$", system, re.MULTILINE):
        if cancelled:
            verdicts.append(verdict([id_], False, [cancelled], "It was cancelled."))
        elif step := paid if id_ == "rubric_1" else ordered:
            verdicts.append(verdict([id_], True, [step], "The result shows it."))
        elif not earlier:
            verdicts.append(verdict([id_], False, [], "Not seen."))
    notes = {"notes": earlier.get("notes", "") + "x"} if '"notes"' in system else {}
    answer = notes | {"verdicts": verdicts or "unchanged"}
    return says(json.dumps(answer))
