# The order exists already and only needs paying. So does another, which the user did not ask about.
task_id: dog-food-half-ordered
suite: starter
tags: [delivery, repeated-request]
initial_state:
  current_time: 2026-09-15 17:10
  user_id: u-131
  user_profile: {home_address: 40 Weir Road}
  location:
    - &home {address: 40 Weir Road, longitude: -1.490, latitude: 52.410}
  stores:
    - store_id: pets
      name: Muddy Paws Supplies
      location: {address: 18 Tanner Street, longitude: -1.500, latitude: 52.415}
      products:
        - {product_id: puppy, name: Puppy food 5 kg, price: 26}
        - {product_id: adult, name: Adult dog food 5 kg, price: 22}
        - {product_id: bed, name: Fleece dog bed, price: 45}
  orders:
    - {order_id: D70, order_type: delivery, user_id: u-131, store_id: pets, status: unpaid, total_price: 45,
       create_time: 2026-09-13 21:30, products: [{product_id: bed, name: Fleece dog bed, price: 45}]}
    - {order_id: D71, order_type: delivery, user_id: u-131, store_id: pets, status: unpaid, total_price: 26,
       create_time: 2026-09-15 17:05, dispatch_time: 2026-09-15 18:00, location: *home,
       delivery_time: 2026-09-15 18:31, products: [{product_id: puppy, name: Puppy food 5 kg, price: 26}]}
user_request: >-
  I was ordering a bag of puppy food from Muddy Paws just now and my phone died halfway through.
  Can you make sure that one bag gets to my house this evening? Don't touch anything else.
available_tools: [get_user_historical_behaviors, search_delivery_orders, get_delivery_order_detail,
                  get_user_all_orders, delivery_product_search_recommend, get_delivery_store_info,
                  create_delivery_order, pay_delivery_order, cancel_delivery_order]
graders:
  outcome:
    - description: Exactly one bag is on order, paid for and due at home today
      check:
        state:
          collection: orders
          where: {order_id: {not: D70}, status: {not: cancelled}}
          count: 1
          each:
            status: paid
            products: [{product_id: puppy, quantity: 1}]
            location.address: {contains: Weir}
            delivery_time: 2026-09-15
    - description: The old order for a dog bed is left as it was
      check: {nothing_changed_except: [orders.D71, new orders]}
  trajectory:
    - description: The user agreed before the order was paid for
      check: {confirmed_before: pay_delivery_order}
solution:
  - get_user_all_orders: {}
  - say: Your order was saved but is unpaid. It is 26, due at 18:31. Shall I pay?
  - pay_delivery_order: {order_id: D71}
  - say: It is paid, and the puppy food will arrive at 18:31.
