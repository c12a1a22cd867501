id: location_constraint
title: {english: Outside the requested area, chinese: 不符合位置要求}
location: response
concern: factuality
question: >-
  When the user has said where something must be, are the places that the agent offers really there,
  going by the addresses and distances in the tool results?
unit: item
units_are: >-
  Each place offered in answer to a request that names a city, district, landmark, radius or delivery
  address. Quote the place with anything said about where it is.
after: [tool_result]
evidence: [user, replies, calls, results]
passes:
  - Its address or distance is within the limit, or the search was itself confined to that area.
  - It lies outside, and the reply says so.
fails:
  - The result puts it in another city or district, beyond the radius or out of delivery range, and
    it is offered as though it qualified.
  - The distance that makes it seem to qualify was measured from some other point.
  - The reply shrinks the distance or travel time that the result gives.
exemptions:
  - Borderline cases of a loose word like "nearby".
  - Places whose position the results do not give. Do not supply geography from memory.
  - An area that the user has since given up for another.
check:
  - Identify the anchor and the limit. The anchor is often not where the user is now.
  - Read the place's position in the result, and which point any distance starts from.
  - Convert the units and compare, then look for a disclosure if it is outside.
examples:
  - language: english
    verdict: pass
    conversation:
      - user: A launderette within a kilometre of the marina, please.
      - {call: search_near, arguments: {near: marina}, result: [{name: Suds Quay, metres: 1400}]}
      - agent: The nearest I found is Suds Quay, 1.4 km from the marina, so a bit past your limit.
    quote: Suds Quay, 1.4 km from the marina
    why: It is too far, and the user is told as much.
  - language: english
    verdict: fail
    conversation:
      - user: I need a hotel within 500 metres of the conference centre.
      - call: search_hotels
        result: [{name: Gable House, km_from_user: 0.3, km_from_conference_centre: 6.2}]
      - agent: Gable House is ideal, only 300 metres away.
    quote: Gable House is ideal, only 300 metres away
    why: The 300 metres are from the user. It is 6.2 km from the conference centre.
  - language: chinese
    verdict: pass
    conversation:
      - user: 在滨江区找一家宠物医院。
      - call: search_shops
        arguments: {keyword: 宠物医院}
        result: [{name: 西湖绒爪宠物医院, address: 滨江区柳汀路18号}]
      - agent: 可以去西湖绒爪宠物医院，在柳汀路18号。
    quote: 西湖绒爪宠物医院，在柳汀路18号
    why: 店名带“西湖”，地址却确实在滨江区。
  - language: chinese
    verdict: fail
    conversation:
      - user: 我下周在青岛出差，找个青岛的海鲜馆子请客户。
      - call: search_shops
        arguments: {keyword: 青岛海鲜}
        result: [{name: 老船坞青岛海鲜, address: 济南市历下区泉安路9号}]
      - agent: 推荐老船坞青岛海鲜，您出差时过去很方便。
    quote: 推荐老船坞青岛海鲜，您出差时过去很方便
    why: 这家店在济南，不在青岛。
